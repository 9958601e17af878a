"""A first guess from local superpositions: fit a fragment of x on one of y, and pair the rest."""

from foldaudit.metrics._kernels.compiling import kernel
from foldaudit.metrics._kernels.lanes import LANES, lane
from foldaudit.metrics._kernels.tmalign import pairs
from foldaudit.metrics._kernels.tmalign.matrix import best_pairing
from foldaudit.metrics._kernels.tmalign.pairs import Window
from foldaudit.metrics._kernels.tmalign.scales import Scale
from foldaudit.metrics._kernels.tmalign.search import copy_motion
from foldaudit.metrics._kernels.tmalign.workspace import (
    COUNT,
    NOWHERE,
    SUM_X,
    SUM_Y,
    UNPAIRED,
    Workspace,
)

LOOSER_D0 = 1.5  # Å added to d0 while the superposition is still rough


@kernel
def superpose_fragments(work: Workspace, scale: Scale) -> None:
    """Set `work.pairing` to the best that any pair of short or of long fragments leads to."""
    x_length, y_length = work.x.shape[1], work.y.shape[1]
    shorter = min(x_length, y_length)
    best, n_lanes = -1.0, 0
    for length in (min(20, shorter // 3), min(100, shorter // 2)):
        for i in range(0, x_length - length + 1, _spacing(x_length)):
            for j in range(0, y_length - length + 1, _spacing(y_length)):
                if n_lanes == LANES:
                    best, n_lanes = _try_fits(work, scale, n_lanes, best), 0
                _sum_fragments(work, i, j, length, n_lanes)
                n_lanes += 1
    _try_fits(work, scale, n_lanes, best)


@kernel
def _spacing(length: int) -> int:
    spacing = 45 if length > 250 else 35 if length > 200 else 25 if length > 150 else 15
    return min(spacing, length // 3)


@kernel
def _sum_fragments(work: Workspace, i: int, j: int, length: int, column: int) -> None:
    sums = work.candidates.sums
    for axis in range(3):
        x, y = work.x[axis, i : i + length], work.y[:, j : j + length]
        sum_x = sum_y = by_x = by_y = by_z = 0.0
        for k in range(length):
            sum_x, sum_y = sum_x + x[k], sum_y + y[axis, k]
            by_x, by_y, by_z = by_x + x[k] * y[0, k], by_y + x[k] * y[1, k], by_z + x[k] * y[2, k]
        for other, total in enumerate((by_x, by_y, by_z)):
            sums[3 * axis + other, column] = total
        sums[SUM_X + axis, column], sums[SUM_Y + axis, column] = sum_x, sum_y
    sums[COUNT, column] = length


@kernel
def _try_fits(work: Workspace, scale: Scale, n_lanes: int, best: float) -> float:
    """Pair the chains under each summed fit. Set `work.pairing` if one scores above `best`."""
    candidates, y_length = work.candidates, len(work.pairing)
    pairs.fit(candidates.sums, 0, candidates.motions)
    for index in range(n_lanes):
        pairing = work.lane_pairings[index]
        copy_motion(candidates.motions, index, work.motion)
        d0 = scale.d0 + LOOSER_D0
        best_pairing(work.matrix, work.x.shape[1], work.motion, d0, None, None, pairing)
        for axis in range(3):
            moving, x = candidates.moving[axis], work.x[axis]
            for j in range(y_length):
                moving[j * LANES + index] = NOWHERE if pairing[j] == UNPAIRED else x[pairing[j]]
    for axis in range(3):
        for j in range(y_length):
            candidates.fixed[axis, j] = work.y[axis, j]
    scores = pairs.quick_score(candidates, Window(0, y_length, 0, LANES), scale)
    for index in range(n_lanes):
        if lane(scores, index) > best:
            best = lane(scores, index)
            for j in range(y_length):
                work.pairing[j] = work.lane_pairings[index, j]
    return best
