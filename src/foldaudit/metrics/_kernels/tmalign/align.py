"""TM-align from start to end: five guesses, each refined, then the best one's score."""

import numpy as np

from foldaudit._base.arrays import Floats
from foldaudit.metrics._kernels.compiling import entry_point, kernel
from foldaudit.metrics._kernels.tmalign import matrix, secondary, threads
from foldaudit.metrics._kernels.tmalign.fragments import superpose_fragments
from foldaudit.metrics._kernels.tmalign.pairs import move, point_at, squared_distance
from foldaudit.metrics._kernels.tmalign.refinement import (
    WITH_GAP_COST,
    WITHOUT_GAP_COST,
    refine,
    remember,
)
from foldaudit.metrics._kernels.tmalign.scales import Scale, final_scale, search_scale
from foldaudit.metrics._kernels.tmalign.search import gather, search
from foldaudit.metrics._kernels.tmalign.workspace import (
    MOST_ROUNDS,
    UNPAIRED,
    Array,
    Workspace,
    allocate,
)

_EVERY_START = 1
_FEW_ROUNDS = 2


def tm_align(models: Floats, reference: Floats, is_by_model_wanted: bool = True) -> Floats:
    """Return each model's TM-score normalised by its own length and by the reference's.

    See `foldaudit.metrics.tm_scores.tm_align`. Both need nine residues at least.
    """
    scores = np.full((len(models), 2), np.nan)
    _align_all(*_prepare(models, reference), is_by_model_wanted, scores)
    return scores


def fixed_tm_score(models: Floats, reference: Floats, length: int) -> Floats:
    """Run only the last search, on point i against point i. See `tm_scores.fixed_tm_score`."""
    centred, work = _prepare(models, reference)
    work.pairing[:] = np.arange(len(reference))
    scores = np.empty(len(models))
    _score_all(centred, work, length, scores)
    return scores


def _prepare(models: Floats, reference: Floats) -> tuple[Floats, Workspace]:
    work = allocate(models.shape[1], len(reference))
    work.y[:] = (reference - reference.mean(axis=0)).T
    return np.ascontiguousarray(models - models.mean(axis=1, keepdims=True)), work


@entry_point
def _score_all(models: Array, work: Workspace, length: int, scores: Array) -> None:
    for index in range(len(models)):
        _load_model(work, models[index])
        scores[index] = _final_score(work, gather(work, work.pairing), length)


@entry_point
def _align_all(models: Array, work: Workspace, is_by_model_wanted: bool, scores: Array) -> None:
    x_length, y_length = work.x.shape[1], work.y.shape[1]
    scale = search_scale(min(x_length, y_length))
    for j in range(y_length):
        _lay_out(work.y, j, work.matrix.y, matrix.y_column(work.matrix, j))
    for index in range(len(models)):
        _load_model(work, models[index])
        pairing = work.memory.pairings[_best_pairing(work, scale)]
        n_pairs = _gather_close_pairs(work, scale, pairing)
        scores[index, 1] = _final_score(work, n_pairs, y_length)
        if x_length == y_length:
            scores[index, 0] = scores[index, 1]
        elif is_by_model_wanted:
            scores[index, 0] = _final_score(work, n_pairs, x_length)


@kernel
def _best_pairing(work: Workspace, scale: Scale) -> int:
    """Return the best pairing's place in the workspace's memory."""
    # A guess is refined only if it scores at least this share of the best so far.
    promising = 0.1 if min(work.x.shape[1], work.y.shape[1]) <= 40 else 0.4
    work.memory.size[0] = best = 0

    threads.thread_chains(work, scale)
    best = _follow_guess(work, scale, best, 0.0, WITH_GAP_COST, MOST_ROUNDS)
    secondary.match_secondary_structure(work)
    best = _follow_guess(work, scale, best, 0.2, WITH_GAP_COST, MOST_ROUNDS)
    superpose_fragments(work, scale)
    best = _follow_guess(work, scale, best, promising, WITH_GAP_COST, _FEW_ROUNDS)
    secondary.match_with_superposition(work, scale, work.memory.pairings[best])
    best = _follow_guess(work, scale, best, promising, WITH_GAP_COST, MOST_ROUNDS)
    threads.thread_pieces(work, scale)
    return _follow_guess(work, scale, best, promising, WITHOUT_GAP_COST, _FEW_ROUNDS)


@kernel
def _follow_guess(
    work: Workspace, scale: Scale, best: int, share: float, first_phase: int, rounds: int
) -> int:
    """Score `work.pairing`, refine it if it is promising, and return the best pairing so far."""
    scores = work.memory.scores
    guess = remember(work, scale)
    best = guess if scores[guess] > scores[best] else best
    if scores[guess] > share * scores[best] or not share:
        refined = refine(work, scale, guess, first_phase, rounds)
        best = refined if scores[refined] > scores[best] else best
    return best


@kernel
def _gather_close_pairs(work: Workspace, scale: Scale, pairing: Array) -> int:
    """Drop the pairs that stay far apart under the pairing's best superposition."""
    search(work, gather(work, pairing), scale, _EVERY_START, work.motion)
    for j, i in enumerate(pairing):
        moved = move(work.motion, point_at(work.x, i))
        is_close = squared_distance(moved, point_at(work.y, j), 0) <= scale.far**2
        work.pairing[j] = i if is_close else UNPAIRED
    return gather(work, work.pairing)


@kernel
def _final_score(work: Workspace, n_pairs: int, length: int) -> float:
    return search(work, n_pairs, final_scale(length), _EVERY_START, work.motion) / length


@kernel
def _load_model(work: Workspace, model: Array) -> None:
    for i in range(len(model)):
        for axis in range(3):
            work.x[axis, i] = model[i, axis]
    for i in range(len(model)):
        _lay_out(work.x, i, work.matrix.x, matrix.x_column(work.matrix, i))


@kernel
def _lay_out(points: Array, residue: int, rows: Array, column: int) -> None:
    for axis in range(3):
        rows[axis, column] = points[axis, residue]
    rows[matrix.SECONDARY, column] = secondary.secondary_structure(points, residue)
