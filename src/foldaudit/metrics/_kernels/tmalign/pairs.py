"""Fitting and scoring paired points, with one candidate superposition in each lane."""

from typing import Any, NamedTuple

import numpy as np

from foldaudit.metrics._kernels.compiling import inlined, kernel
from foldaudit.metrics._kernels.lanes import Lanes, convert, floor, load, store, where
from foldaudit.metrics._kernels.quaternions import Vectors, best_rotation
from foldaudit.metrics._kernels.tmalign.scales import Scale
from foldaudit.metrics._kernels.tmalign.workspace import (
    COUNT,
    NOWHERE,
    SUM_X,
    SUM_Y,
    Array,
    Candidates,
)

_ANY_DISTANCE = NOWHERE  # squared, so far beyond every real pair and short of every missing one
WIDENING = 0.5


class Window(NamedTuple):
    """Pairs `start` to `stop`. Pair k's moving points begin at column offset + k × stride.

    Loops begin at max(start, 0), which tells the compiler that no index is negative.
    """

    start: int
    stop: int
    offset: int
    stride: int


@inlined
def load3(array: Array, row: int, column: int) -> Vectors:
    return load(array, row, column), load(array, row + 1, column), load(array, row + 2, column)


@inlined
def store3(array: Array, row: int, column: int, point: Vectors) -> None:
    store(array, row, column, point[0])
    store(array, row + 1, column, point[1])
    store(array, row + 2, column, point[2])


@inlined
def point_at(points: Array, index: int) -> Vectors:
    return points[0, index], points[1, index], points[2, index]


@inlined
def move(motion: Any, point: Vectors) -> Vectors:
    x, y, z = point
    return (
        motion[9] + motion[0] * x + motion[1] * y + motion[2] * z,
        motion[10] + motion[3] * x + motion[4] * y + motion[5] * z,
        motion[11] + motion[6] * x + motion[7] * y + motion[8] * z,
    )


@inlined
def squared_distance(first: Vectors, second: Vectors, plus: Any) -> Lanes:
    x, y, z = first[0] - second[0], first[1] - second[1], first[2] - second[2]
    return plus + x * x + y * y + z * z


@kernel
def fit(sums: Array, column: int, motions: Array) -> None:
    """Set `motions` to the least-squares superpositions for the sums that start at `column`."""
    count = max(load(sums, COUNT, column), 1)
    x, y = load3(sums, SUM_X, column), load3(sums, SUM_Y, column)
    centre = x[0] / count, x[1] / count, x[2] / count
    rotation = best_rotation(
        _add_scaled(load3(sums, 0, column), 0 - centre[0], y)
        + _add_scaled(load3(sums, 3, column), 0 - centre[1], y)
        + _add_scaled(load3(sums, 6, column), 0 - centre[2], y)
    )
    zero = convert(0, np.float64)
    turned = move((*rotation, zero, zero, zero), centre)
    for index in range(9):
        store(motions, index, 0, convert(rotation[index], np.float32))
    for axis in range(3):
        store(motions, 9 + axis, 0, convert(y[axis] / count - turned[axis], np.float32))


@kernel
def score(work: Candidates, window: Window, scale: Scale) -> Lanes:
    """Return each motion's TM-score, not yet divided by a length, and set `distances`."""
    motions = work.motions
    motion = (
        load3(motions, 0, 0) + load3(motions, 3, 0) + load3(motions, 6, 0) + load3(motions, 9, 0)
    )
    d0_squared, far_squared = np.float32(scale.d0**2), np.float32(scale.far**2)
    total = convert(0, np.float32)
    for pair in range(max(window.start, 0), window.stop):
        moved = move(motion, load3(work.moving, 0, window.offset + pair * window.stride))
        distance = squared_distance(moved, point_at(work.fixed, pair), 0)
        store(work.distances, pair, 0, distance)
        total = where(distance <= far_squared, total + d0_squared / (d0_squared + distance), total)
    return total


@kernel
def sum_near_pairs(work: Candidates, window: Window, limit: Lanes) -> None:
    """Set `sums` from the pairs whose squared distance is under each lane's limit."""
    count = zero = convert(0, np.float32)
    by_x = by_y = by_z = sum_x = sum_y = (zero, zero, zero)
    for pair in range(max(window.start, 0), window.stop):
        weight = where(load(work.distances, pair, 0) < limit, zero + 1, zero)
        x, y, z = load3(work.moving, 0, window.offset + pair * window.stride)
        x, y, z = x * weight, y * weight, z * weight
        fixed = point_at(work.fixed, pair)
        by_x, by_y = _add_scaled(by_x, x, fixed), _add_scaled(by_y, y, fixed)
        by_z, sum_y = _add_scaled(by_z, z, fixed), _add_scaled(sum_y, weight, fixed)
        sum_x = sum_x[0] + x, sum_x[1] + y, sum_x[2] + z
        count += weight
    for index, total in enumerate((*by_x, *by_y, *by_z, *sum_x, *sum_y, count)):
        store(work.sums, index, 0, convert(total, np.float64))


@kernel
def third_nearest(work: Candidates, window: Window) -> Lanes:
    """Return each lane's third smallest squared distance: a fit needs three pairs."""
    first = second = third = convert(np.inf, np.float32)
    for pair in range(max(window.start, 0), window.stop):
        distance = load(work.distances, pair, 0)
        third = min(third, max(second, distance))
        second = min(second, max(first, distance))
        first = min(first, distance)
    return third


@inlined
def widened(limit: float, needed: Lanes) -> Lanes:
    """Raise a limit in steps of WIDENING until it is above what each lane needs."""
    return limit + WIDENING * max(floor((needed - limit) / WIDENING) + 1, 0)


@kernel
def quick_score(work: Candidates, window: Window, scale: Scale) -> Lanes:
    """Estimate each lane's TM-score from three fits: on all pairs, then twice on the near ones."""
    for pair in range(max(window.start, 0), window.stop):
        is_missing = load(work.moving, 0, window.offset + pair * window.stride) >= NOWHERE / 2
        store(work.distances, pair, 0, where(is_missing, convert(np.inf, np.float32), 0))
    sum_near_pairs(work, window, convert(_ANY_DISTANCE, np.float32))
    can_widen = convert(load(work.sums, COUNT, 0), np.float32) > 3
    uncapped = Scale(scale.d0, scale.near, np.inf)
    best = convert(0, np.float32)
    for attempt in range(3):
        if attempt:
            needed = where(can_widen, third_nearest(work, window), 0)
            sum_near_pairs(work, window, widened(scale.near**2 + attempt - 1, needed))
        fit(work.sums, 0, work.motions)
        best = max(score(work, window, uncapped), best)
    return best


@inlined
def _add_scaled(total: Vectors, factor: Lanes, point: Vectors) -> Vectors:
    return total[0] + factor * point[0], total[1] + factor * point[1], total[2] + factor * point[2]
