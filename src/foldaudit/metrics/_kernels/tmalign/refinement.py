"""Improving a pairing: superpose on it, pair again under that superposition, and repeat.

Pairings are named by their place in the workspace's memory, where each is searched only once.
"""

from foldaudit.metrics._kernels.compiling import kernel
from foldaudit.metrics._kernels.tmalign.matrix import best_pairing
from foldaudit.metrics._kernels.tmalign.scales import Scale
from foldaudit.metrics._kernels.tmalign.search import gather, search
from foldaudit.metrics._kernels.tmalign.workspace import Workspace

WITH_GAP_COST, WITHOUT_GAP_COST = 0, 1

_GAP_COSTS = (0.6, 0.0)
_COARSE_STEP = 40
_CONVERGED = 1e-6
_UNKNOWN = -1
_HASH_FACTOR = 1_099_511_628_211


@kernel
def remember(work: Workspace, scale: Scale) -> int:
    """Return the place of `work.pairing`, scoring it if it is new."""
    memory, pairing = work.memory, work.pairing
    key = 0
    for partner in pairing:
        key = key * _HASH_FACTOR + partner + 2
    place = memory.size[0]
    for known in range(place):
        if memory.hashes[known] == key:
            return known
    memory.size[0] += 1
    memory.hashes[place] = key
    for j in range(len(pairing)):
        memory.pairings[place, j] = pairing[j]
    memory.successors[place, WITH_GAP_COST] = memory.successors[place, WITHOUT_GAP_COST] = _UNKNOWN
    total = search(work, gather(work, pairing), scale, _COARSE_STEP, memory.motions[place])
    memory.scores[place] = total / min(work.x.shape[1], len(pairing))
    return place


@kernel
def refine(work: Workspace, scale: Scale, start: int, first_phase: int, rounds: int) -> int:
    """Return the best pairing met in some rounds with a gap cost, then some without."""
    scores = work.memory.scores
    current, best = start, _UNKNOWN
    for phase in range(first_phase, len(_GAP_COSTS)):
        for round_number in range(rounds):
            previous, current = current, _successor(work, scale, current, phase)
            if best == _UNKNOWN or scores[current] > scores[best]:
                best = current
            if round_number and abs(scores[current] - scores[previous]) < _CONVERGED:
                break
    return best


@kernel
def _successor(work: Workspace, scale: Scale, place: int, phase: int) -> int:
    memory = work.memory
    if memory.successors[place, phase] == _UNKNOWN:
        motion, x_length = memory.motions[place], work.x.shape[1]
        if phase == WITH_GAP_COST:
            cost = _GAP_COSTS[phase]
            best_pairing(work.matrix, x_length, motion, scale.d0, cost, None, work.pairing)
        else:
            best_pairing(work.matrix, x_length, motion, scale.d0, None, None, work.pairing)
        memory.successors[place, phase] = remember(work, scale)
    return memory.successors[place, phase]
