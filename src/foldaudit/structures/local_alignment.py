"""Smith-Waterman alignment (BLOSUM62, gaps 11 and 1), through pyopal."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyopal
from numpy.typing import ArrayLike

from foldaudit._base.arrays import Floats, Indices

_ALIGNER = pyopal.Aligner("BLOSUM62", gap_open=11, gap_extend=1)
# Karlin-Altschul parameters of that scoring.
_K, _LAMBDA = 0.041, 0.267
# Of one pair, so also the share of unrelated pairs that cost a full alignment.
LOOSEST_EVALUE = 0.001


class LocalAlignment(NamedTuple):
    first: Indices
    second: Indices
    score: int


def align_locally(first: str, second: str) -> LocalAlignment:
    (result,) = _ALIGNER.align(first, pyopal.Database([second]), mode="full", algorithm="sw")
    assert isinstance(result, pyopal.FullResult)
    steps = np.array(list(result.alignment), dtype="U1")
    is_pair = (steps == "M") | (steps == "X")
    in_first = (result.query_start + np.cumsum(steps != "I") - 1)[is_pair]
    in_second = (result.target_start + np.cumsum(steps != "D") - 1)[is_pair]
    return LocalAlignment(in_first, in_second, result.score)


def evalue(score: ArrayLike, n_cells: ArrayLike) -> Floats:
    """Return how many alignments of this score chance gives, in a matrix of this size."""
    return _K * np.asarray(n_cells) * np.exp(-_LAMBDA * np.asarray(score))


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
        evalues = evalue(scores, len(query) * self._lengths)
        return [
            self._sequences[index] for index in np.flatnonzero(evalues <= LOOSEST_EVALUE).tolist()
        ]
