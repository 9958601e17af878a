"""Finding a target's conformations: centres that differ, and the chains that fit each."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from foldaudit._base.arrays import Floats, Indices, Mask
from foldaudit.metrics._kernels.planes import OBSERVED, PLACED, Singles
from foldaudit.metrics.conformations.likeness import SMALLEST_MOVE, likeness, remoteness
from foldaudit.metrics.conformations.traces import ReadTraces, in_batches

NONE = -1
MOST_CONFORMATIONS = 100
_FEWEST_PLACED = (5, 15)  # a centre places half of its residues, within these bounds
_FEWEST_UNSURE = 3  # chains, to make a conformation with no trusted one
_ROUNDS = 2
_NEARLY_AS_COMPLETE = 0.97
_MOST_CANDIDATES, _MOST_JUDGES = 8, 24


class Groups(NamedTuple):
    centres: Indices  # each group's central chain
    labels: Indices  # each chain's group, or NONE


@dataclass(frozen=True, eq=False)
class Grouping:
    """Groups chains in a few passes over their traces. A tie goes to the earlier chain.

    `is_trusted` marks the chains that may make a conformation alone. Samples are of the first
    chains: in the order of their hashes those are a fair one, which more chains hardly change.
    """

    read: ReadTraces
    is_trusted: Mask

    def groups(self, experiments: Indices | None = None) -> Groups:
        """`experiments` are chains that stay in different groups if they would be by themselves."""
        centres = self._centres()
        if experiments is None or not 0 < len(experiments) < len(self.is_trusted):
            return self._without_strays(centres, self._nearest(centres, self._chains))
        alone = Grouping(lambda rows: self.read(experiments[rows]), self.is_trusted[experiments])
        known = experiments[alone.groups().centres]
        centres, apart = self._keeping_apart(centres, known)
        labels = self._nearest(centres, self._chains)
        is_apart = np.isin(centres, apart)
        labels[centres[is_apart]] = np.flatnonzero(is_apart)
        for experiment in known[labels[known] != NONE] if len(known) > 1 else ():
            models = np.setdiff1d(np.flatnonzero(labels == labels[experiment]), experiments)
            labels[models[self._nearest_overall(known, models) != experiment]] = NONE
        return self._without_strays(centres, labels)

    def _nearest_overall(self, known: Indices, chains: Indices) -> Indices:
        """An unsure model may differ from one entry in a loop, and fit another past a hinge."""
        shapes, nearest = self.read(known), [np.empty(0, np.intp)]
        for _, traces in in_batches(self.read, chains):
            shifts = [likeness(traces, each, limit=np.inf).mean_shift for each in shapes]
            nearest.append(known[np.argmin(shifts, axis=0)])
        return np.concatenate(nearest)

    def _keeping_apart(self, centres: Indices, known: Indices) -> tuple[Indices, Indices]:
        """Return the centres, and those of them that are experiments put in here.

        An unsure model may fit two experiments that differ, or fit one and be nearer to another.
        Those that it fits take its place.
        """
        labels = self._nearest(centres, known)
        is_lost = (labels == NONE) | ((labels == labels[:, None]).sum(axis=1) > 1)
        held = np.flatnonzero(~is_lost)
        is_lost[held] = self._nearest_overall(known, centres[labels[held]]) != known[held]
        if not is_lost.any():
            return centres, known[:0]
        apart, is_kept = known[is_lost], ~np.isin(np.arange(len(centres)), labels[is_lost])
        others = centres[is_kept & ~np.isin(centres, apart)]
        return self._with_misfits(np.concatenate([apart, others]), self._best_first), apart

    def _centres(self) -> Indices:
        centres = self._with_misfits(np.empty(0, np.intp), self._best_first)
        for _ in range(_ROUNDS):
            # The first chain of a group may lie at its edge, and so may have cut it in two.
            moved = np.array([self._middle(each) for each in self._members(centres)], np.intp)
            merged = self._with_misfits(np.empty(0, np.intp), moved)
            if set(merged) == set(centres):
                break
            centres = self._with_misfits(merged, self._best_first)
        return centres

    def _without_strays(self, centres: Indices, labels: Indices) -> Groups:
        sizes, n_trusted = self._count(labels, len(centres))
        is_kept = (n_trusted > 0) | (sizes >= _FEWEST_UNSURE)
        if sizes.any() and not is_kept.any():
            is_kept[sizes.argmax()] = True
        orphans = np.flatnonzero(np.isin(labels, np.flatnonzero(~is_kept)))
        labels = np.append(is_kept.cumsum() - 1, NONE)[labels]
        labels[orphans] = self._nearest(centres[is_kept], orphans)
        return Groups(centres[is_kept], labels)

    @property
    def _chains(self) -> Indices:
        return np.arange(len(self.is_trusted))

    @cached_property
    def _completeness(self) -> Floats:
        """How much a chain places of what the others do; 0 if that is too little for a centre."""
        trusted = np.flatnonzero(self.is_trusted)
        voters = in_batches(self.read, trusted if len(trusted) else self._chains)
        votes = sum(traces[:, PLACED].sum(axis=0, dtype=float) for _, traces in voters) + 1
        scores = []
        for _, traces in in_batches(self.read, self._chains):
            needed = np.clip(traces[:, OBSERVED].sum(axis=1) / 2, *_FEWEST_PLACED)
            scores.append(traces[:, PLACED] @ votes * (traces[:, PLACED].sum(axis=1) >= needed))
        return np.concatenate(scores)

    @cached_property
    def _best_first(self) -> Indices:
        order = np.lexsort((-self._completeness, ~self.is_trusted))
        return order[self._completeness[order] > 0]

    def _with_misfits(self, centres: Indices, chains: Indices) -> Indices:
        """Take each chain in turn, and make it a centre if it differs from all that there are."""
        shapes = dict(zip(centres.tolist(), self.read(centres), strict=True))
        followers = dict.fromkeys(shapes, 0)
        for batch, traces in in_batches(self.read, chains):
            rest, waiting = np.arange(len(batch)), list(shapes)
            while len(rest):
                if waiting:
                    centre = waiting.pop(0)
                else:
                    centre = int(batch[rest[0]])
                    shapes[centre], followers[centre] = traces[rest[0]].copy(), 0
                differs = likeness(traces, shapes[centre], rest).differs
                followers[centre] += len(rest) - differs.sum()
                rest = rest[differs]
            if len(shapes) > MOST_CONFORMATIONS:
                # Of lone chains the latest stay, since alike chains tend to come together.
                latest = list(shapes)[::-1]
                kept = sorted(latest, key=lambda c: (~self.is_trusted[c], -followers[c]))
                shapes = {centre: shapes[centre] for centre in kept[:MOST_CONFORMATIONS]}
        return np.array(list(shapes), np.intp)

    def _members(self, centres: Indices) -> list[Indices]:
        """Return each group's chains from the best, and the groups from the most trusted."""
        labels = np.full(len(self.is_trusted), NONE)
        labels[self._best_first] = self._nearest(centres, self._best_first)
        sizes, n_trusted = self._count(labels, len(centres))
        ordered = labels[self._best_first]
        return [
            self._best_first[ordered == g] for g in np.lexsort((-sizes, -n_trusted)) if sizes[g]
        ]

    def _middle(self, members: Indices) -> int:
        """Return, of the most complete members, the one that is nearest to the others."""
        peers = members[self.is_trusted[members] == self.is_trusted[members[0]]]
        enough = _NEARLY_AS_COMPLETE * self._completeness[peers[0]]
        candidates = peers[self._completeness[peers] >= enough][:_MOST_CANDIDATES]
        if len(candidates) == 1:
            return candidates[0]
        judges = self.read(np.sort(peers)[:_MOST_JUDGES])
        return candidates[np.argmin([remoteness(judges, c).sum() for c in self.read(candidates)])]

    def _nearest(self, centres: Indices, chains: Indices) -> Indices:
        shapes, labels = self.read(centres), [np.empty(0, np.intp)]
        for _, traces in in_batches(self.read, chains):
            labels.append(nearest_fitting(traces, shapes))
        return np.concatenate(labels)

    def _count(self, labels: Indices, n_groups: int) -> tuple[Indices, Indices]:
        """Return how many chains each group has, and how many trusted ones."""
        every, trusted = (
            np.bincount(each[each != NONE], minlength=n_groups)
            for each in (labels, labels[self.is_trusted])
        )
        return every, trusted


def nearest_fitting(traces: Singles, centres: Singles) -> Indices:
    """Return the nearest centre that each trace fits; NONE also if it lacks what parts two."""
    # Two rows of no centre, so that there always is a second nearest.
    shifts = np.full((len(centres) + 2, len(traces)), np.inf)
    for row, centre in zip(shifts, centres, strict=False):
        found = likeness(traces, centre)
        row[found.fits] = found.mean_shift[found.fits]
    first, second = np.argsort(shifts, axis=0, kind="stable")[:2]
    n_fitting = np.isfinite(shifts).sum(axis=0)
    labels = np.where(n_fitting > 0, first, NONE)
    for group in np.unique(first[n_fitting > 1]):
        rows = np.flatnonzero((first == group) & (n_fitting > 1))
        rivals = centres[second[rows]]
        rivals[:, [OBSERVED, PLACED]] *= traces[rows, OBSERVED, None]
        labels[rows[~likeness(rivals, centres[group], limit=SMALLEST_MOVE / 2).differs]] = NONE
    return labels
