"""The best pairing for a superposition, by dynamic programming with a cost to open a gap.

Each lane fills its own block of rows, one column behind the lane before it, whose last row it
needs. Totals are fixed-point integers: float32 would blur close paths on long chains.
"""

import numpy as np

from foldaudit.metrics._kernels.compiling import inlined, kernel
from foldaudit.metrics._kernels.lanes import LANES, bits, convert, load, shift_up, store, where
from foldaudit.metrics._kernels.tmalign.pairs import load3, move, squared_distance, store3
from foldaudit.metrics._kernels.tmalign.workspace import NOWHERE, UNPAIRED, Array, Matrix

SECONDARY = 3  # the row of `Matrix.x` and `Matrix.y`
_TOTAL, _BEFORE_GAP = 0, 1
_IS_PAIRED, _IS_FROM_LEFT = 0, 1
_HIGHEST_GAIN = 1.5


@inlined
def x_column(matrix: Matrix, residue: int) -> int:
    rows_per_lane = matrix.x.shape[1] // LANES
    return residue % rows_per_lane * LANES + residue // rows_per_lane


@inlined
def y_column(matrix: Matrix, residue: int) -> int:
    return matrix.y.shape[1] - LANES - 1 - residue


@kernel
def best_pairing(
    matrix: Matrix,
    x_length: int,
    motion: Array,
    d0: float,
    gap_cost: float | None,
    bonus: float | None,
    pairing: Array,
) -> None:
    """Set `pairing` to the one with the highest total.

    A pair gains its TM-score on the scale `d0` (nothing if that is zero), and `bonus` for equal
    secondary structure. None in place of a cost or bonus compiles a faster kernel without it.
    """
    unit = 10  # so that tenths are exact
    while 2 * unit * _HIGHEST_GAIN * (min(x_length, len(pairing)) + 1) < 2**31:
        unit *= 2
    moved, totals, moves = matrix.moved, matrix.totals, matrix.moves
    rows_per_lane = moved.shape[1] // LANES
    for column in range(0, moved.shape[1], LANES):
        store3(moved, 0, column, move(motion, load3(matrix.x, 0, column)))
        store(totals, _TOTAL, column, 0)
        store(totals, _BEFORE_GAP, column, 0)
    numerator, softening = np.float32(unit * d0 * d0), np.float32(d0 * d0 if d0 else 1)
    total = above = corner = convert(0, np.int32)
    for step in range(len(pairing) + (x_length - 1) // rows_per_lane):
        y = load3(matrix.y, 0, y_column(matrix, step))
        y_secondary = load(matrix.y, SECONDARY, y_column(matrix, step))
        above, diagonal, corner = shift_up(above), corner, shift_up(total)
        if gap_cost is not None:
            # A lane that hasn't reached the first column must stay at zero.
            gap = where(y[0] < NOWHERE / 2, convert(round(gap_cost * unit), np.int32), 0)
        step_moves = moves[step]
        for row in range(rows_per_lane):
            column = row * LANES
            gain = numerator / squared_distance(load3(moved, 0, column), y, softening)
            paired = diagonal + convert(gain, np.int32)
            if bonus is not None:
                is_alike = load(matrix.x, SECONDARY, column) == y_secondary
                paired = where(is_alike, paired + round(bonus * unit), paired)
            left = diagonal = load(totals, _TOTAL, column)
            if gap_cost is not None:
                left = load(totals, _BEFORE_GAP, column)
            unpaired = max(left, above)
            step_moves[row, _IS_PAIRED] = bits(paired >= unpaired)
            step_moves[row, _IS_FROM_LEFT] = bits(left >= above)
            total = above = max(max(paired, left), above)
            store(totals, _TOTAL, column, total)
            if gap_cost is not None:
                above = where(paired >= unpaired, paired - gap, unpaired)
                store(totals, _BEFORE_GAP, column, above)
    _trace_back(moves, x_length, pairing)


@kernel
def _trace_back(moves: Array, x_length: int, pairing: Array) -> None:
    for j in range(len(pairing)):
        pairing[j] = UNPAIRED
    rows_per_lane = moves.shape[1]
    j = len(pairing) - 1
    for lane in range((x_length - 1) // rows_per_lane, -1, -1):
        row = min(rows_per_lane, x_length - lane * rows_per_lane) - 1
        while row >= 0 and j >= 0:
            if moves[j + lane, row, _IS_PAIRED] >> lane & 1:
                pairing[j] = lane * rows_per_lane + row
                row, j = row - 1, j - 1
            elif moves[j + lane, row, _IS_FROM_LEFT] >> lane & 1:
                j -= 1
            else:
                row -= 1
