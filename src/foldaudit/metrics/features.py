"""Distances and dihedrals of named atoms.

The region has a span for each atom's residue, which is found in the chains by sequence.
"""

import numpy as np

from foldaudit._base.arrays import Floats
from foldaudit.metrics.comparison import Comparison, UnmeasurableError
from foldaudit.metrics.metric import Values
from foldaudit.structures.alignment import align
from foldaudit.structures.model import MISSING


def atom_distance(comparison: Comparison, *names: str) -> Values:
    """Return the `distance` in Å between two atoms, shape (chains,)."""
    first, second = _named_atoms(comparison, names)
    return {"distance": np.linalg.norm(first - second, axis=1)}


def atom_dihedral(comparison: Comparison, *names: str) -> Values:
    """Return the `dihedral` of four atoms in degrees, shape (chains,).

    It has IUPAC's sign, and runs from -180 up to but not including 180.
    """
    before, axis, after = np.diff(_named_atoms(comparison, names), axis=0)
    near, far = np.cross(before, axis), np.cross(axis, after)
    sine = np.linalg.norm(axis, axis=1) * np.vecdot(before, far)
    return {"dihedral": wrapped(np.degrees(np.arctan2(sine, np.vecdot(near, far))))}


def wrapped(degrees: Floats) -> Floats:
    """Bring angles into the range from -180 up to but not including 180."""
    return (degrees + 180) % 360 - 180


def _named_atoms(comparison: Comparison, names: tuple[str, ...]) -> Floats:
    """Return the atoms' positions, shape (atoms, chains, 3)."""
    region, chain = comparison.reference.region, comparison.chain
    pairs = align(region.anchor, chain.sequence, region.breaks, chain.breaks)
    partners = dict(zip(pairs.first.tolist(), pairs.second.tolist(), strict=True))
    atoms = [
        chain.find_atom(partners[position], name) if position in partners else MISSING
        for (position, _), name in zip(region.spans, names, strict=True)
    ]
    if MISSING in atoms:
        raise UnmeasurableError(f"it lacks the atom {names[atoms.index(MISSING)]}")
    return comparison.xyz(np.array(atoms)).swapaxes(0, 1)
