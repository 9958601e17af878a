"""Pairing residues by sequence: the one aligner behind every match and measurement."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import metadata

import numpy as np
import pyopal
from numpy.typing import ArrayLike

from foldaudit._base.arrays import Floats, Indices
from foldaudit.structures.versions import ALIGNER

_ALIGNER = pyopal.Aligner("BLOSUM62", gap_open=11, gap_extend=1)
# Karlin-Altschul parameters of that scoring.
_K, _LAMBDA = 0.041, 0.267
# Of one pair, so also the share of unrelated pairs that cost a full alignment.
LOOSEST_EVALUE = 0.001
_FARTHEST_SLIDE = 8


@cache
def aligner_version() -> str:
    """Identify the code and the library that pair residues."""
    return f"{ALIGNER} pyopal {metadata.version('pyopal')}"


@dataclass(frozen=True, eq=False)
class Alignment:
    """A local alignment: position `first[i]` of one sequence pairs with `second[i]` of another."""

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

    Parameters
    ----------
    first, second
        One-letter sequences in upper case, with X for an unknown residue.
    first_breaks, second_breaks
        Positions before which a chain is physically broken. Where a gap fits equally well in
        several places, it is put at a break.
    """
    (result,) = _ALIGNER.align(first, pyopal.Database([second]), mode="full", algorithm="sw")
    assert isinstance(result, pyopal.FullResult)
    evalue = float(_evalue(result.score, len(first) * len(second)))
    if first == second:
        return Alignment(np.arange(len(first)), np.arange(len(first)), len(first), evalue)
    steps = np.array(list(result.alignment), dtype="U1")
    is_pair = (steps == "M") | (steps == "X")
    in_first = (result.query_start + np.cumsum(steps != "I") - 1)[is_pair]
    in_second = (result.target_start + np.cumsum(steps != "D") - 1)[is_pair]
    _slide_gaps(first, in_first, first_breaks, second, in_second)
    _slide_gaps(second, in_second, second_breaks, first, in_first)
    return Alignment(in_first, in_second, _identical(first, in_first, second, in_second), evalue)


class SequencePanel:
    """Many sequences, held ready to be searched."""

    def __init__(self, sequences: Sequence[str]) -> None:
        self._sequences = sequences
        self._lengths = np.array([len(sequence) for sequence in sequences])
        self._database = pyopal.Database(sequences)

    def related_to(self, query: str) -> list[str]:
        """Return the sequences that resemble the query more than by chance."""
        results = _ALIGNER.align(query, self._database, mode="score", algorithm="sw")
        scores = np.fromiter((result.score for result in results), float, len(results))
        evalues = _evalue(scores, len(query) * self._lengths)
        return [
            self._sequences[index] for index in np.flatnonzero(evalues <= LOOSEST_EVALUE).tolist()
        ]


def _evalue(score: ArrayLike, n_cells: ArrayLike) -> Floats:
    return _K * np.asarray(n_cells) * np.exp(-_LAMBDA * np.asarray(score))


def _identical(first: str, in_first: Indices, second: str, in_second: Indices) -> int:
    pairs = zip(in_first.tolist(), in_second.tolist(), strict=True)
    return sum(first[i] == second[j] for i, j in pairs)


def _slide_gaps(
    broken: str, in_broken: Indices, breaks: tuple[int, ...], whole: str, in_whole: Indices
) -> None:
    """Move each missing loop to the nearest chain break, if that costs no identical pair.

    In ACK[DEK]LM, sequence alone can't say whether the K before the gap is the first or second.
    """
    is_missing_loop = (np.diff(in_broken) == 1) & (np.diff(in_whole) > 1)
    for gap in (np.flatnonzero(is_missing_loop) + 1).tolist():
        slide = min((at - int(in_broken[gap]) for at in breaks), key=abs, default=0)
        if not 0 < abs(slide) <= _FARTHEST_SLIDE or not 0 < gap + slide < len(in_broken):
            continue
        moved = np.arange(min(gap, gap + slide), max(gap, gap + slide))
        anchor = gap - 1 if slide > 0 else gap
        partners = in_whole.copy()
        partners[moved] = in_whole[anchor] + (moved - anchor)
        before = _identical(broken, in_broken[moved], whole, in_whole[moved])
        if _identical(broken, in_broken[moved], whole, partners[moved]) >= before:
            in_whole[:] = partners
