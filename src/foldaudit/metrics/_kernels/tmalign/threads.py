"""Two first guesses without gaps: slide a chain, or its longest whole piece, along the other."""

from foldaudit.metrics._kernels.compiling import kernel
from foldaudit.metrics._kernels.lanes import LANES, lane
from foldaudit.metrics._kernels.tmalign.pairs import Window, point_at, quick_score, squared_distance
from foldaudit.metrics._kernels.tmalign.scales import Scale
from foldaudit.metrics._kernels.tmalign.workspace import NOWHERE, UNPAIRED, Array, Workspace

Piece = tuple[int, int]  # the first residue, and the number of residues

_LONGEST_CA_STEP = 4.25  # Å
_SHORTEST_PIECE = 4


@kernel
def thread_chains(work: Workspace, scale: Scale) -> None:
    """Set `work.pairing` to the best shift that overlaps half of the shorter chain."""
    x, y = _whole(work.x), _whole(work.y)
    _thread(work, scale, x, y, max(min(x[1], y[1]) // 2, 5), -1.0)


@kernel
def thread_pieces(work: Workspace, scale: Scale) -> None:
    """Do the same with the shorter of the chains' longest pieces; with both, if they are equal."""
    x, y = _whole(work.x), _whole(work.y)
    x_piece, y_piece = _longest_piece(work.x), _longest_piece(work.y)
    shorter = min(x[1], y[1])
    best = -1.0
    if (x_piece[1], x[1]) <= (y_piece[1], y[1]):
        piece = _trimmed(x_piece, shorter)
        best = _thread(work, scale, piece, y, _least_overlap(piece, y), best)
    if (x_piece[1], x[1]) >= (y_piece[1], y[1]):
        piece = _trimmed(y_piece, shorter)
        _thread(work, scale, x, piece, _least_overlap(x, piece), best)


@kernel
def _thread(work: Workspace, scale: Scale, x: Piece, y: Piece, overlap: int, best: float) -> float:
    """Try every shift, one in each lane. Set `work.pairing` if one scores `best` or more."""
    (x_first, x_length), (y_first, y_length) = x, y
    moving, fixed = work.candidates.moving, work.candidates.fixed
    for axis in range(3):
        for i in range(-LANES, x_length + LANES):
            moving[axis, LANES + i] = work.x[axis, x_first + i] if 0 <= i < x_length else NOWHERE
        for j in range(y_length):
            fixed[axis, j] = work.y[axis, y_first + j]
    stop = x_length - overlap + 1
    best_shift = stop
    for first in range(overlap - y_length, stop, LANES):
        window = Window(
            max(0, 1 - LANES - first), min(y_length, x_length - first), LANES + first, 1
        )
        scores = quick_score(work.candidates, window, scale)
        for index in range(min(LANES, stop - first)):
            if lane(scores, index) >= best:
                best, best_shift = lane(scores, index), first + index
    for j in range(len(work.pairing) if best_shift < stop else 0):
        i = j - y_first + best_shift
        is_paired = 0 <= j - y_first < y_length and 0 <= i < x_length
        work.pairing[j] = x_first + i if is_paired else UNPAIRED
    return best


@kernel
def _whole(points: Array) -> Piece:
    return 0, points.shape[1]


@kernel
def _least_overlap(x: Piece, y: Piece) -> int:
    return max(int(min(x[1], y[1]) / 2.5), _SHORTEST_PIECE - 1)


@kernel
def _trimmed(piece: Piece, shorter_length: int) -> Piece:
    """Drop the ends of a piece that is a whole chain, which `thread_chains` has tried already."""
    first, length = piece
    if length != shorter_length:
        return piece
    start, last = int(length * 0.1), int(length * 0.89)
    return first + start, last - start + 1


@kernel
def _longest_piece(points: Array) -> Piece:
    """Find the longest run without a break, growing more lenient until there is one."""
    length = points.shape[1]
    longest, limit = (0, 0), _LONGEST_CA_STEP
    while longest[1] < min(length // 3, _SHORTEST_PIECE):
        longest, first = (0, 0), 0
        for i in range(1, length + 1):
            if (
                i == length
                or squared_distance(point_at(points, i - 1), point_at(points, i), 0) >= limit**2
            ):
                if i - first > longest[1]:
                    longest = (first, i - first)
                first = i
        limit *= 1.1
    return longest
