"""Finding what moves between two conformations. docs/methods.md has the definitions."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from foldaudit._base.arrays import Floats, Indices, Mask, runs_in
from foldaudit.metrics.rigid_bodies import WINDOW, TracePair, runs_of
from foldaudit.metrics.tm_scores import engine_for_one_pair, tm_align

SAME_FOLD = 0.5  # TM-score (Xu and Zhang, Bioinformatics 2010, 26:889)
FEWEST_REFOLDED = 12  # residues; TM-scores of fewer are low whatever their shape
FEWEST_COMPARED = 15

_REFOLDED_ANGSTROMS = 1.8
_MOVED_ANGSTROMS = 3.0
_LONGEST_GAP = 12  # residues that keep their shape, within one refolded stretch
_FEWEST_BESIDE_HINGE = 20  # refolded residues that outweigh any hinge
_HINGE_OUTWEIGHS = 4  # residues of a moving body, for each refolded one
_FEWEST_IN_BODY = 20
_DOMAIN_SHARE = 0.2
_LOOP_ANGSTROMS = 2.0
_LOOP_GAP = 2


class Segment(NamedTuple):
    """Residues that move together, and their CA RMSD in Å once the rigid core is superposed."""

    residues: Indices  # into the compared residues
    shift: float

    @property
    def extent(self) -> float:
        """The sum of the squared shifts, by which segments are ranked."""
        return len(self.residues) * self.shift**2


@dataclass(frozen=True, eq=False)
class Difference:
    """How two conformations differ.

    `positions` gives each compared residue's place in the sequence, so that a stretch doesn't
    reach across a long missing loop. At least FEWEST_COMPARED residues are needed.
    """

    traces: TracePair
    positions: Indices

    def refolded(self) -> Segment | None:
        """Return the longest stretch that takes another fold, unless a hinge outweighs it."""
        traces = self.traces
        is_refolded = self._is_body & (traces.local_change > _REFOLDED_ANGSTROMS)
        beside_hinge = min(_FEWEST_BESIDE_HINGE, self._n_in_second_body / _HINGE_OUTWEIGHS)
        for run in sorted(self._runs(is_refolded, _LONGEST_GAP), key=len, reverse=True):
            stretch = self._stretch(run)
            n_moved = (self._shifts[stretch] > _LOOP_ANGSTROMS).sum()
            is_long = len(run) >= max(FEWEST_REFOLDED, beside_hinge) and n_moved >= FEWEST_REFOLDED
            if is_long and self._is_another_fold(stretch):
                return self._segment(stretch)
        body = np.flatnonzero(self._is_body)
        is_all_new = self._n_in_second_body < _FEWEST_IN_BODY and self._is_large_share
        return self._segment(body) if is_all_new and self._is_another_fold(body) else None

    def moving_domain(self) -> Segment | None:
        """Return what moves against the largest rigid core, if that is a body or a large share."""
        if self._n_in_second_body < _FEWEST_IN_BODY and not self._is_large_share:
            return None
        runs = runs_of(self._is_moved, _LONGEST_GAP)
        longest = max(map(len, runs))
        kept = (run for run in runs if len(run) >= min(FEWEST_REFOLDED, longest))
        return self._segment(np.concatenate([np.arange(run[0], run[-1] + 1) for run in kept]))

    def moving_loop(self) -> Segment | None:
        return next(iter(self.moving_loops()), None)

    def moving_loops(self) -> list[Segment]:
        """Return every unbroken run that moves against the core, from the one that moves most."""
        shifts = np.where(self._is_body, self._shifts, 0)
        is_moved = shifts > min(_LOOP_ANGSTROMS, shifts.max() / 2)
        runs = (
            np.arange(piece[0], piece[-1] + 1)
            for run in runs_of(is_moved, _LOOP_GAP)
            for piece in np.split(run, np.flatnonzero(np.diff(self._piece_numbers[run])) + 1)
        )
        loops = map(self._segment, runs)
        return sorted(loops, key=lambda loop: -loop.extent)

    @cached_property
    def _is_body(self) -> Mask:
        """All but the tails that are neither packed nor helical in either conformation."""
        ordered = np.flatnonzero((self.traces.is_packed | self.traces.is_helical).any(axis=0))
        if len(ordered) < FEWEST_COMPARED:
            return np.ones(len(self.traces), dtype=bool)
        return np.isin(np.arange(len(self.traces)), np.arange(ordered[0], ordered[-1] + 1))

    @cached_property
    def _shifts(self) -> Floats:
        return self.traces.rigid_core(self._is_body)[1]

    @property
    def _is_moved(self) -> Mask:
        return self._is_body & (self._shifts > _MOVED_ANGSTROMS)

    @property
    def _is_large_share(self) -> bool:
        return bool(self._is_moved.sum() >= _DOMAIN_SHARE * self._is_body.sum())

    @cached_property
    def _n_in_second_body(self) -> int:
        is_enough = self._is_moved.sum() >= FEWEST_COMPARED
        return int(self.traces.rigid_core(self._is_moved)[0].sum()) if is_enough else 0

    @cached_property
    def _piece_numbers(self) -> Indices:
        """For each residue, how many breaks in either chain lie before it."""
        return np.cumsum([0, *(~self.traces.is_joined | (np.diff(self.positions) > 1))])

    def _runs(self, is_in: Mask, gap: int) -> list[Indices]:
        along_sequence = np.isin(np.arange(self.positions[-1] + 1), self.positions[is_in])
        return [np.searchsorted(self.positions, run) for run in runs_of(along_sequence, gap)]

    def _stretch(self, run: Indices) -> Indices:
        """Return the residues from end to end of a refolded run.

        Short patches at its edges are kinks in a linker, and are left out. A short end of the
        chain that has moved with it is taken in.
        """
        patches = runs_in(run, _LOOP_GAP)
        long = [patch for patch in patches if len(patch) >= WINDOW]
        kept = long if sum(map(len, long)) >= FEWEST_REFOLDED else patches
        start, stop = kept[0][0], kept[-1][-1] + 1

        def moves_along(end: Floats) -> bool:
            return len(end) <= _LONGEST_GAP and bool((end > _MOVED_ANGSTROMS).all())

        return np.arange(
            0 if moves_along(self._shifts[:start]) else start,
            len(self.traces) if moves_along(self._shifts[stop:]) else stop,
        )

    def _is_another_fold(self, stretch: Indices) -> bool:
        first, second = self.traces.first[stretch], self.traces.second[stretch]
        return bool(
            tm_align(first[None], second, engine_for_one_pair(len(stretch))).max() < SAME_FOLD
        )

    def _segment(self, residues: Indices) -> Segment:
        return Segment(residues, float(np.sqrt((self._shifts[residues] ** 2).mean())))
