"""A structure as PDB or mmCIF text, through gemmi."""

from functools import lru_cache

import gemmi

from foldaudit._base.arrays import Floats
from foldaudit._base.errors import UserError
from foldaudit.structures.model import Protein, Topology

_PDB_RANGE = (-1000, 10_000)  # Å


def to_gemmi(topology: Topology, xyz: Floats, b_factors: Floats) -> gemmi.Structure:
    """Build a gemmi structure with these coordinates (Å) and B-factors, one for each atom."""
    atoms = gemmi.FlatStructure(_skeleton(topology))
    atoms.pos[:] = xyz
    atoms.b_iso[:] = b_factors
    return atoms.generate_structure()


def structure_text(
    topology: Topology, xyz: Floats, b_factors: Floats, suffix: str, title: str
) -> str:
    """Return a file's text, in mmCIF for the suffix "cif" and else in PDB format."""
    structure = to_gemmi(topology, xyz, b_factors)
    structure.info["_struct.title"] = title
    for name, protein in topology.proteins.items():
        # Where no residue is missing, the atoms spell the sequence themselves.
        if None in protein.residues and (polymer := structure[0][name].get_polymer()):
            structure.get_entity_of(polymer).full_sequence = _residue_names(topology, protein)
    structure.assign_label_seq_id(force=True)
    if suffix == "cif":
        return structure.make_mmcif_document(
            gemmi.MmcifOutputGroups(True, cell=False, symmetry=False)
        ).as_string()
    # gemmi would cut these short without a word.
    is_too_long = any(len(each.chain) > 1 or len(each.name) > 3 for each in topology.residues)
    if is_too_long or not _PDB_RANGE[0] < xyz.min() <= xyz.max() < _PDB_RANGE[1]:
        raise UserError(f"{title} has names or numbers too long for PDB format. Use --format cif")
    return structure.make_pdb_string(gemmi.PdbWriteOptions(cryst1_record=False))


def _residue_names(topology: Topology, protein: Protein) -> list[str]:
    return [
        gemmi.expand_one_letter(letter, gemmi.ResidueKind.AA)
        if i is None
        else topology.residues[i].name
        for letter, i in zip(protein.sequence, protein.residues, strict=True)
    ]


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
