"""A binding site: is a ligand in it, and how much room is there for one?"""

import numpy as np

from foldaudit._base.arrays import Floats, Indices
from foldaudit.metrics.comparison import Comparison
from foldaudit.metrics.metric import Values
from foldaudit.metrics.segments import fit_outside_region
from foldaudit.metrics.superposition import Motion, squared_distances
from foldaudit.structures.ligands import LONGEST_PEPTIDE, is_ligand
from foldaudit.structures.model import Chain

NO_LIGAND = 999.0  # Å; the `ligand_distance` of a structure that has none
_FARTHEST_CONTACT = 6.0  # Å between a chain and a ligand of its own


def find_site_ligand(chain: Chain, region: Indices, code: str) -> int | None:
    """Return the index of the residue `code` that touches the chain, nearest to the region."""
    structure = chain.structure
    own = structure.xyz[chain.protein_atoms]
    marks = structure.xyz[chain.ca_atoms[region]]
    copies = {
        index: structure.xyz[structure.topology.atoms_of([index])]
        for index, residue in enumerate(structure.topology.residues)
        if residue.name == code
    }
    touching = [index for index, xyz in copies.items() if _gap(xyz, own) <= _FARTHEST_CONTACT]
    return min(touching, key=lambda index: _gap(copies[index], marks), default=None)


def binding_site(comparison: Comparison, ligand_residue: str) -> Values:
    """Return `ligand_distance` in Å and `pocket_volume` in Å³, each of shape (chains,).

    Both are taken at the reference's ligand, after `fit_outside_region`. `ligand_residue` is that
    ligand's index among the residues of the reference's structure.
    """
    # Imported here, so that only processes that measure load numba.
    from foldaudit.metrics._kernels.pocket_volume import pocket_volumes

    chain, holder = comparison.chain, comparison.reference.chain.structure
    site = holder.xyz[holder.topology.atoms_of([int(ligand_residue)])]
    motion = fit_outside_region(comparison)
    ligands = motion.apply(comparison.xyz(_ligand_atoms(chain)))
    frame = _own_frame(site, comparison.reference.chain)
    protein = frame.apply(motion.apply(comparison.xyz(chain.protein_atoms)))
    return {
        "ligand_distance": np.array([_gap(each, site) for each in ligands]),
        "pocket_volume": pocket_volumes(protein, frame.apply(site)),
    }


def _ligand_atoms(chain: Chain) -> Indices:
    topology = chain.structure.topology
    peptides = {
        name
        for name, protein in topology.proteins.items()
        if name != chain.name and len(protein.sequence) <= LONGEST_PEPTIDE
    }
    return topology.atoms_of(
        index
        for index, residue in enumerate(topology.residues)
        if is_ligand(residue) or (residue.kind == "protein" and residue.chain in peptides)
    )


def _own_frame(site: Floats, reference: Chain) -> Motion:
    """Return the motion into axes that turn with the reference, so that the grid does too."""
    origin, trace = site.mean(axis=0), reference.structure.xyz[reference.observed_ca_atoms]
    first = trace.mean(axis=0) - origin
    third = np.cross(first, trace[0] - origin)
    axes = np.column_stack([first, np.cross(third, first), third])
    rotation = axes / np.linalg.norm(axes, axis=0)
    return Motion(rotation, -origin @ rotation)


def _gap(first: Floats, second: Floats) -> float:
    return float(np.sqrt(squared_distances(first[:, None], second).min(initial=NO_LIGAND**2)))
