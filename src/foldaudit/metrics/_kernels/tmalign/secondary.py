"""Two first guesses from secondary structure: alone, and with the best superposition so far."""

import math

from foldaudit.metrics._kernels.compiling import kernel
from foldaudit.metrics._kernels.tmalign import pairs
from foldaudit.metrics._kernels.tmalign.fragments import LOOSER_D0
from foldaudit.metrics._kernels.tmalign.matrix import best_pairing
from foldaudit.metrics._kernels.tmalign.pairs import point_at, squared_distance
from foldaudit.metrics._kernels.tmalign.scales import Scale
from foldaudit.metrics._kernels.tmalign.search import copy_motion, fragment_sums, gather
from foldaudit.metrics._kernels.tmalign.workspace import Array, Workspace

_COIL, _HELIX, _STRAND, _TURN = range(4)
# Å between CA atoms that are two, three and four residues apart; then the tolerance.
_HELIX_SHAPE = (5.45, 5.18, 6.37, 2.1)
_STRAND_SHAPE = (6.1, 10.4, 13.0, 1.42)
_WIDEST_TURN = 8.0
_GAP_COST = 1.0


@kernel
def secondary_structure(points: Array, residue: int) -> int:
    """Classify a residue by the distances among the five CA atoms around it."""
    first = residue - 2
    if first < 0 or first + 4 >= points.shape[1]:
        return _COIL
    if _has_shape(points, first, _HELIX_SHAPE):
        return _HELIX
    if _has_shape(points, first, _STRAND_SHAPE):
        return _STRAND
    return _TURN if _distance(points, first, first + 4) < _WIDEST_TURN else _COIL


@kernel
def match_secondary_structure(work: Workspace) -> None:
    """Set `work.pairing` to pair as many residues of one class as it can."""
    best_pairing(work.matrix, work.x.shape[1], work.motion, 0.0, _GAP_COST, 1.0, work.pairing)


@kernel
def match_with_superposition(work: Workspace, scale: Scale, best_so_far: Array) -> None:
    """Set `work.pairing` by both class and distance, after a plain fit on another pairing."""
    candidates = work.candidates
    fragment_sums(work.frontier.running_sums, 0, gather(work, best_so_far), candidates.sums, 0)
    pairs.fit(candidates.sums, 0, candidates.motions)
    copy_motion(candidates.motions, 0, work.motion)
    d0 = scale.d0 + LOOSER_D0
    best_pairing(work.matrix, work.x.shape[1], work.motion, d0, _GAP_COST, 0.5, work.pairing)


@kernel
def _has_shape(points: Array, first: int, shape: tuple[float, float, float, float]) -> bool:
    for apart in range(4, 1, -1):
        for i in range(first, first + 5 - apart):
            if abs(_distance(points, i, i + apart) - shape[apart - 2]) >= shape[3]:
                return False
    return True


@kernel
def _distance(points: Array, i: int, j: int) -> float:
    return math.sqrt(squared_distance(point_at(points, i), point_at(points, j), 0))
