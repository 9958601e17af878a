"""How far a loop or some side chains have moved (Lazou et al., PNAS 2024)."""

import numpy as np

from foldaudit.arrays import Floats, Indices
from foldaudit.metrics.gauge import Comparison, UnmeasurableError
from foldaudit.metrics.superposition import Motion, squared_distances, superpose_core
from foldaudit.structures.amino_acids import HEAVY_ATOMS, OTHER_NAMES, flipped_atoms
from foldaudit.structures.model import MISSING, Chain

_FEWEST_TO_FIT = 5


def segment_rmsd(comparison: Comparison) -> Floats:
    """Return each chain's RMSD in Å over the region, with no refit after `fit_outside_region`.

    A loop is measured on CA atoms. Side chains are measured on all of their residues' heavy atoms,
    each residue under the better naming of its symmetric atoms. Raises UnmeasurableError if any
    of those atoms is missing, or a side chain is of another type.
    """
    gauge, chain, reference = comparison.gauge, comparison.chain, comparison.reference
    theirs, ours = gauge.placement.paired, comparison.placement.paired
    length = len(gauge.region.positions)
    if min(len(ours), len(theirs)) < length:
        raise UnmeasurableError(f"it lacks {length - len(ours)} of the region's {length} residues")
    motion = fit_outside_region(comparison)
    total, n_atoms = np.zeros(len(comparison.chains)), 0
    for own, other in zip(ours.tolist(), theirs.tolist(), strict=True):
        namings = _namings(chain, own, reference.sequence[other], gauge.kind)
        fixed = reference.structure.xyz[_atoms(reference, other, namings[0])]
        moved = (motion.apply(comparison.xyz(_atoms(chain, own, names))) for names in namings)
        total += np.min([squared_distances(each, fixed).sum(axis=1) for each in moved], axis=0)
        n_atoms += len(fixed)
    return np.sqrt(total / n_atoms)


def fit_outside_region(comparison: Comparison) -> Motion:
    """Fit the chains on the reference by the rigid core of the paired CA atoms around the region.

    A fold's region can be the whole chain, which is then used.
    """
    pairs = comparison.pairs
    theirs = comparison.reference.ca_atoms[pairs.first]
    ours = comparison.chain.ca_atoms[pairs.second]
    is_used = (theirs != MISSING) & (ours != MISSING)
    is_outside = is_used & ~np.isin(pairs.first, comparison.gauge.placement.positions)
    if is_outside.sum() >= _FEWEST_TO_FIT or comparison.gauge.kind in ("loop", "side_chain"):
        is_used = is_outside
    if is_used.sum() < _FEWEST_TO_FIT:
        raise UnmeasurableError("it has too few residues outside the region to fit on")
    return superpose_core(
        comparison.xyz(ours[is_used]), comparison.reference.structure.xyz[theirs[is_used]]
    )


def _namings(chain: Chain, position: int, letter: str, kind: str) -> list[tuple[str, ...]]:
    if kind == "loop":
        return [("CA",)]
    if chain.sequence[position] != letter or letter not in HEAVY_ATOMS:
        raise UnmeasurableError(
            f"it has {chain.describe(position)} where the reference has {letter}"
        )
    return list(dict.fromkeys([HEAVY_ATOMS[letter], flipped_atoms(letter)]))


def _atoms(chain: Chain, position: int, names: tuple[str, ...]) -> Indices:
    found = [
        max(chain.find_atom(position, name), chain.find_atom(position, OTHER_NAMES.get(name, name)))
        for name in names
    ]
    if lacking := [name for name, index in zip(names, found, strict=True) if index == MISSING]:
        raise UnmeasurableError(f"it lacks {', '.join(lacking)} of {chain.describe(position)}")
    return np.array(found)
