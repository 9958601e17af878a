"""Which residues touch."""

import numpy as np
from scipy.spatial import KDTree

from foldaudit.structures.model import Chain


def touching_residues(chains: list[Chain], cutoff: float) -> set[tuple[int, int, int, int]]:
    """Return (chain, position, chain, position) for residues with heavy atoms within `cutoff` Å."""
    structure = chains[0].structure
    owners, atoms = [], []
    for number, chain in enumerate(chains):
        for position, residue in enumerate(structure.topology.proteins[chain.name].residues):
            own = structure.topology.atoms_of([] if residue is None else [residue]).tolist()
            atoms += own
            owners += [(number, position)] * len(own)
    close = KDTree(structure.xyz[atoms]).query_pairs(cutoff, output_type="ndarray")
    return set(map(tuple, np.array(owners)[close].reshape(-1, 4).tolist()))
