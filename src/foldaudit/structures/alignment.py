"""Pairing residues by sequence: the one aligner behind every match and measurement."""

from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import metadata

import numpy as np

from foldaudit._base.arrays import Indices
from foldaudit.structures.constructs import SHORTEST_DOMAIN, mended
from foldaudit.structures.local_alignment import (
    LOOSEST_EVALUE,
    SequencePanel,
    align_locally,
    evalue,
)
from foldaudit.structures.versions import ALIGNER

__all__ = ["LOOSEST_EVALUE", "Alignment", "SequencePanel", "align", "aligner_version"]

_FARTHEST_SLIDE = 8


@cache
def aligner_version() -> str:
    """Identify the code and the library that pair residues."""
    return f"{ALIGNER} pyopal {metadata.version('pyopal')}"


@dataclass(frozen=True, eq=False)
class Alignment:
    """Position `first[i]` of one sequence pairs with `second[i]` of another.

    `first` rises. So does `second`, except at the cut of a circular permutation.
    """

    first: Indices
    second: Indices
    n_identical: int
    evalue: float

    @property
    def n_aligned(self) -> int:
        return len(self.first)

    @property
    def identity(self) -> float:
        """Identical residues over aligned pairs, so that gaps, tags and fusions don't lower it."""
        return self.n_identical / self.n_aligned if self.n_aligned else 0.0


@lru_cache(maxsize=4096)
def align(
    first: str, second: str, first_breaks: tuple[int, ...] = (), second_breaks: tuple[int, ...] = ()
) -> Alignment:
    """Align two protein sequences (Smith-Waterman, BLOSUM62, gaps 11 and 1).

    Between constructs of one protein, a fusion partner or an inserted domain pairs with nothing,
    and a circular permutant with everything.

    Parameters
    ----------
    first, second
        One-letter sequences in upper case, with X for an unknown residue.
    first_breaks, second_breaks
        Positions before which a chain is physically broken. Where a gap fits equally well in
        several places, it is put at a break.
    """
    in_first, in_second, score = align_locally(first, second)
    chance = float(evalue(score, len(first) * len(second)))
    if first == second:
        return Alignment(np.arange(len(first)), np.arange(len(first)), len(first), chance)
    in_first, in_second = mended(first, second, (in_first, in_second))
    _slide_gaps(first, in_first, first_breaks, second, in_second, second_breaks)
    _slide_gaps(second, in_second, second_breaks, first, in_first, first_breaks)
    return Alignment(in_first, in_second, _identical(first, in_first, second, in_second), chance)


def _identical(first: str, in_first: Indices, second: str, in_second: Indices) -> int:
    pairs = zip(in_first.tolist(), in_second.tolist(), strict=True)
    return sum(first[i] == second[j] for i, j in pairs)


def _slide_gaps(
    broken: str,
    in_broken: Indices,
    breaks: tuple[int, ...],
    whole: str,
    in_whole: Indices,
    whole_breaks: tuple[int, ...],
) -> None:
    """Move each missing loop to the nearest chain break, if that costs no identical pair.

    In ACK[DEK]LM, sequence alone can't say whether the K before the gap is the first or second.
    A domain that is inserted in `whole` may end at a break of that chain instead.
    """
    is_missing_loop = (np.diff(in_broken) == 1) & (np.diff(in_whole) > 1)
    for gap in (np.flatnonzero(is_missing_loop) + 1).tolist():
        slides = [at - int(in_broken[gap]) for at in breaks]
        if in_whole[gap] - in_whole[gap - 1] > SHORTEST_DOMAIN and not breaks:
            slides = [at - int(in_whole[gap]) for at in whole_breaks]
        slide = min(slides, key=abs, default=0)
        if not 0 < abs(slide) <= _FARTHEST_SLIDE or not 0 < gap + slide < len(in_broken):
            continue
        moved = np.arange(min(gap, gap + slide), max(gap, gap + slide))
        ends = slice(min(gap - 1, gap + slide), max(gap + 1, gap + slide))
        if (np.diff(in_broken[ends]) < 0).any() or (np.diff(in_whole[ends]) < 0).any():
            continue  # the cut of a permutation lies in between
        anchor = gap - 1 if slide > 0 else gap
        partners = in_whole.copy()
        partners[moved] = in_whole[anchor] + (moved - anchor)
        before = _identical(broken, in_broken[moved], whole, in_whole[moved])
        if _identical(broken, in_broken[moved], whole, partners[moved]) >= before:
            in_whole[:] = partners
