"""A structure as PDB or mmCIF text, through gemmi."""

from functools import lru_cache

import gemmi

from foldaudit.arrays import Floats
from foldaudit.structures.model import Topology


def to_gemmi(topology: Topology, xyz: Floats, b_factors: Floats) -> gemmi.Structure:
    """Build a gemmi structure with these coordinates (Å) and B-factors, one for each atom."""
    atoms = gemmi.FlatStructure(_skeleton(topology))
    atoms.pos[:] = xyz
    atoms.b_iso[:] = b_factors
    return atoms.generate_structure()


@lru_cache(maxsize=16)
def _skeleton(topology: Topology) -> gemmi.Structure:
    model = gemmi.Model(1)
    for source in topology.residues:
        if not len(model) or model[-1].name != source.chain:
            model.add_chain(gemmi.Chain(source.chain))
        residue = gemmi.Residue()
        residue.name = source.name
        residue.seqid = gemmi.SeqId(source.number, source.insertion_code or " ")
        is_ligand = source.kind == "ligand"
        residue.entity_type = gemmi.EntityType.NonPolymer if is_ligand else gemmi.EntityType.Polymer
        for name, element in zip(source.atom_names, source.elements, strict=True):
            atom = gemmi.Atom()
            atom.name, atom.element, atom.occ = name, gemmi.Element(element), 1
            residue.add_atom(atom)
        model[-1].add_residue(residue)
    structure = gemmi.Structure()
    structure.add_model(model)
    structure.setup_entities()
    structure.assign_het_flags()
    return structure
