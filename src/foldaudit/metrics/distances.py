"""Distances between named atoms."""

import numpy as np

from foldaudit.metrics.comparison import Comparison, UnmeasurableError
from foldaudit.metrics.metric import Values
from foldaudit.metrics.superposition import squared_distances
from foldaudit.structures.alignment import align
from foldaudit.structures.model import MISSING


def atom_distance(comparison: Comparison, *names: str) -> Values:
    """Return the `distance` in Å between two atoms, shape (chains,).

    The region's two spans are their residues, which are found in the chains by sequence.
    """
    region, chain = comparison.reference.region, comparison.chain
    pairs = align(region.anchor, chain.sequence, region.breaks, chain.breaks)
    partners = dict(zip(pairs.first.tolist(), pairs.second.tolist(), strict=True))
    atoms = [
        chain.find_atom(partners[position], name) if position in partners else MISSING
        for (position, _), name in zip(region.spans, names, strict=True)
    ]
    if MISSING in atoms:
        raise UnmeasurableError("it lacks one of the two atoms")
    xyz = comparison.xyz(np.array(atoms))
    return {"distance": np.sqrt(squared_distances(xyz[:, 0], xyz[:, 1]))}
