"""The best superposition for a pairing (Zhang and Skolnick, Proteins 2004, 57:702).

Start from a fit on each of many fragments, and refit on the pairs that came out near, until they
stop changing. All starts advance together, and a set of pairs that two reach is fitted once.
"""

import numpy as np

from foldaudit.metrics._kernels.compiling import inlined, kernel
from foldaudit.metrics._kernels.lanes import LANES, Lanes, bits, convert, lane, load, sqrt, where
from foldaudit.metrics._kernels.tmalign import pairs
from foldaudit.metrics._kernels.tmalign.pairs import Window, point_at, store3
from foldaudit.metrics._kernels.tmalign.scales import Scale
from foldaudit.metrics._kernels.tmalign.workspace import (
    COUNT,
    FRAGMENT_LENGTHS,
    MOST_FITS_PER_START,
    MOTION_SIZE,
    SUM_X,
    SUM_Y,
    SUMS_SIZE,
    UNPAIRED,
    Array,
    Candidates,
    Frontier,
    Workspace,
)

_SHORTEST_FRAGMENT = 4


@kernel
def gather(work: Workspace, pairing: Array) -> int:
    """Lay out a pairing's points for `search`, with their running sums, and count them."""
    x, y, running = work.x, work.y, work.frontier.running_sums
    count = 0
    for j in range(len(pairing)):
        i = pairing[j]
        if i == UNPAIRED:
            continue
        store3(work.candidates.moving, 0, count * LANES, point_at(x, i))
        before, after = running[count], running[count + 1]
        for axis in range(3):
            work.candidates.fixed[axis, count] = y[axis, j]
            for other in range(3):
                after[3 * axis + other] = before[3 * axis + other] + x[axis, i] * y[other, j]
            after[SUM_X + axis] = before[SUM_X + axis] + x[axis, i]
            after[SUM_Y + axis] = before[SUM_Y + axis] + y[axis, j]
        count += 1
        after[COUNT] = count
    return count


@kernel
def search(work: Workspace, n_pairs: int, scale: Scale, step: int, best_motion: Array) -> float:
    """Return the highest TM-score of the gathered pairs, not divided by a length, and its motion.

    Fragments start every `step` pairs.
    """
    candidates, frontier = work.candidates, work.frontier
    window = Window(0, n_pairs, 0, LANES)
    n_waiting = _queue_fragments(frontier, n_pairs, step)
    seen = frontier.seen[: _clear_table(frontier.seen, n_waiting * MOST_FITS_PER_START)]
    best = -1.0
    for depth in range(MOST_FITS_PER_START):
        queue, next_queue = frontier.queues[depth % 2], frontier.queues[1 - depth % 2]
        near = scale.near + (1 if depth else -1)
        n_next = 0
        for first in range(0, n_waiting, LANES):
            n_lanes = min(LANES, n_waiting - first)
            pairs.fit(queue, first, candidates.motions)
            scores = pairs.score(candidates, window, scale)
            for index in range(n_lanes if bits(scores > best) else 0):
                if lane(scores, index) > best:
                    best = lane(scores, index)
                    copy_motion(candidates.motions, index, best_motion)
            limit, hashes = _near_pairs(candidates, frontier.keys, window, near)
            is_summed = False
            for index in range(n_lanes):
                if _is_new(seen, lane(hashes, index)):
                    if not is_summed:
                        pairs.sum_near_pairs(candidates, window, limit)
                        is_summed = True
                    for row in range(SUMS_SIZE):
                        next_queue[row, n_next] = candidates.sums[row, index]
                    n_next += 1
        n_waiting = n_next
    return best


@inlined
def copy_motion(motions: Array, index: int, motion: Array) -> None:
    for row in range(MOTION_SIZE):
        motion[row] = motions[row, index]


@inlined
def fragment_sums(running: Array, start: int, stop: int, sums: Array, column: int) -> None:
    for row in range(SUMS_SIZE):
        sums[row, column] = running[stop, row] - running[start, row]


@kernel
def _queue_fragments(frontier: Frontier, n_pairs: int, step: int) -> int:
    """Queue fragments of all the pairs, of a half, a quarter and so on, and lastly of four."""
    shortest = min(_SHORTEST_FRAGMENT, n_pairs)
    count = 0
    for halvings in range(FRAGMENT_LENGTHS):
        is_last = halvings == FRAGMENT_LENGTHS - 1 or n_pairs >> halvings <= shortest
        length = shortest if is_last else n_pairs >> halvings
        for start in range(0, n_pairs - length + step, step):
            stop = min(start + length, n_pairs)
            fragment_sums(frontier.running_sums, stop - length, stop, frontier.queues[0], count)
            count += 1
        if is_last:
            break
    return count


@inlined
def _near_pairs(work: Candidates, keys: Array, window: Window, near: float) -> tuple[Lanes, Lanes]:
    """Return each lane's limit of squared distance, and a hash of the pairs within it."""
    limit = convert(near * near, np.float32)
    hashes, counts = _hash_pairs(work, keys, window, limit)
    if window.stop > 3 and bits(counts < 3):
        limit = pairs.widened(near, sqrt(pairs.third_nearest(work, window)))
        limit *= limit
        hashes, counts = _hash_pairs(work, keys, window, limit)
    return limit, hashes


@inlined
def _hash_pairs(work: Candidates, keys: Array, window: Window, limit: Lanes) -> tuple[Lanes, Lanes]:
    hashes = counts = convert(0, np.int32)
    for pair in range(window.stop):
        is_near = load(work.distances, pair, 0) < limit
        hashes = where(is_near, hashes + keys[pair], hashes)
        counts = where(is_near, counts + 1, counts)
    return hashes, counts


@inlined
def _clear_table(memory: Array, most_entries: int) -> int:
    """Empty enough memory for a hash table, and return its size."""
    size = 1
    while size <= most_entries:
        size *= 2
    for slot in range(size):
        memory[slot] = 0
    return size


@inlined
def _is_new(seen: Array, key: int) -> bool:
    """Add a key to a hash table whose size is a power of two. Zero is the empty set of pairs."""
    slot = key & (len(seen) - 1)
    while seen[slot] != key:
        if seen[slot] == 0:
            seen[slot] = key
            return True
        slot = (slot + 1) & (len(seen) - 1)
    return False
