"""The memory for aligning chains of two given lengths. Kernels allocate nothing themselves."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from foldaudit.metrics._kernels.compiling import aligned_zeros
from foldaudit.metrics._kernels.lanes import LANES

Array: TypeAlias = NDArray[Any]

UNPAIRED = -1
NOWHERE = 1e12  # the coordinate of a missing partner: it scores nothing and is never near
MOTION_SIZE = 12  # a rotation, row by row, then a shift
SUMS_SIZE = 16  # what a fit needs of its pairs: Σ x·yᵀ row by row, Σ x, Σ y, and their number
SUM_X, SUM_Y, COUNT = 9, 12, 15
FRAGMENT_LENGTHS = 6
MOST_FITS_PER_START = 21
MOST_ROUNDS = 30

_MOST_PAIRINGS = 5 * (2 * MOST_ROUNDS + 1)


class Candidates(NamedTuple):
    """Pairs of points, with one superposition of them in each lane."""

    moving: Array  # (3, pairs × LANES)
    fixed: Array  # (3, pairs)
    distances: Array  # (pairs, LANES), squared
    sums: Array  # (SUMS_SIZE, LANES)
    motions: Array  # (MOTION_SIZE, LANES)


class Frontier(NamedTuple):
    """The fits that a search has yet to try, and those it has tried."""

    running_sums: Array  # (pairs + 1, SUMS_SIZE)
    queues: Array  # (2, SUMS_SIZE, starts): this round's and the next
    keys: Array  # a random number for each pair; their sum identifies a set of pairs
    seen: Array  # a hash table of such sums


class Matrix(NamedTuple):
    """For dynamic programming. `x` and `y` hold three coordinates and the secondary structure."""

    x: Array  # striped: lane l holds the l-th block of consecutive residues
    moved: Array
    y: Array  # reversed, and padded at both ends
    totals: Array  # (2, striped): a cell's best total, and that total less the cost of a gap
    moves: Array  # (steps, rows per lane, 2) bit masks, for tracing back


class Memory(NamedTuple):
    """Every pairing met so far, since different starts often lead to the same ones."""

    size: Array
    pairings: Array
    hashes: Array
    scores: Array
    motions: Array
    successors: Array  # (pairings, 2): where one round leads, with and without a gap penalty


class Workspace(NamedTuple):
    x: Array  # (3, length), centred
    y: Array
    pairing: Array  # the one being made
    lane_pairings: Array  # (LANES, length of y)
    motion: Array
    candidates: Candidates
    frontier: Frontier
    matrix: Matrix
    memory: Memory


def allocate(x_length: int, y_length: int) -> Workspace:
    longer = max(x_length, y_length)
    starts = _whole_vectors(FRAGMENT_LENGTHS * longer + LANES)
    striped = _whole_vectors(x_length)
    return Workspace(
        x=np.zeros((3, x_length)),
        y=np.zeros((3, y_length)),
        pairing=np.zeros(y_length, np.int32),
        lane_pairings=np.zeros((LANES, y_length), np.int32),
        motion=np.zeros(MOTION_SIZE, np.float32),
        candidates=Candidates(
            moving=aligned_zeros((3, (longer + 2) * LANES), np.float32),
            fixed=np.zeros((3, longer), np.float32),
            distances=aligned_zeros((longer, LANES), np.float32),
            sums=aligned_zeros((SUMS_SIZE, LANES), np.float64),
            motions=aligned_zeros((MOTION_SIZE, LANES), np.float32),
        ),
        frontier=Frontier(
            running_sums=aligned_zeros((longer + 1, SUMS_SIZE), np.float64),
            queues=aligned_zeros((2, SUMS_SIZE, starts), np.float64),
            keys=np.random.default_rng(0).integers(2**32, size=longer).astype(np.int32),
            seen=np.zeros(4 * MOST_FITS_PER_START * starts, np.int32),
        ),
        matrix=Matrix(
            x=aligned_zeros((4, striped), np.float32),
            moved=aligned_zeros((3, striped), np.float32),
            y=np.full((4, y_length + 2 * LANES), NOWHERE, np.float32),
            totals=aligned_zeros((2, striped), np.int32),
            moves=np.zeros((y_length + LANES, striped // LANES, 2), np.uint16),
        ),
        memory=Memory(
            size=np.zeros(1, np.int64),
            pairings=np.zeros((_MOST_PAIRINGS, y_length), np.int32),
            hashes=np.zeros(_MOST_PAIRINGS, np.int64),
            scores=np.zeros(_MOST_PAIRINGS),
            motions=np.zeros((_MOST_PAIRINGS, MOTION_SIZE), np.float32),
            successors=np.zeros((_MOST_PAIRINGS, 2), np.int64),
        ),
    )


def _whole_vectors(count: int) -> int:
    return -(-count // LANES) * LANES
