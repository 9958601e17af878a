"""From gemmi's atoms to a Topology: which atoms to keep, and each chain's sequence."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import count

import gemmi
import numpy as np

from foldaudit._base.arrays import Indices
from foldaudit._base.errors import BadFileError
from foldaudit._base.limits import MAX_CHAIN_RESIDUES
from foldaudit.structures.model import Protein, Residue, ResidueKind, Topology

# Protonation states, as Amber and CHARMM name them.
_FORCE_FIELD_PARENTS = {
    **dict.fromkeys(("HID", "HIE", "HIP", "HSD", "HSE", "HSP"), "HIS"),
    **dict.fromkeys(("CYX", "CYM"), "CYS"),
    "ASH": "ASP",
    "GLH": "GLU",
    "LYN": "LYS",
}
_WATER_OF_SIMULATIONS = {"SOL", "TIP", "TIP3"}
_NUCLEIC = (gemmi.PolymerType.Dna, gemmi.PolymerType.Rna, gemmi.PolymerType.DnaRnaHybrid)
_FARTHEST_ALTERNATE = 1.1  # Å; closer than any two bonded heavy atoms
_STANDARD_LETTERS = frozenset("ACDEFGHIKLMNPQRSTVWY")

_Atoms = list[tuple[int, gemmi.Atom]]  # each with its index in the file's model


@dataclass(frozen=True)
class Selection:
    """A topology, and where its atoms are among the `atom_count` of the file's model."""

    topology: Topology
    atoms: Indices
    atom_count: int
    has_crystal_traits: bool  # water or alternate locations, which no predictor writes


def select_atoms(entry: gemmi.Structure, model: gemmi.Model) -> Selection:
    """Keep the heavy atoms outside water, at the alternate location of highest occupancy."""
    residues: list[Residue] = []
    proteins: dict[str, Protein] = {}
    kept: list[int] = []
    has_crystal_traits = False
    indices = count()
    for chain in model:
        numbered = [(residue, [(next(indices), atom) for atom in residue]) for residue in chain]
        has_crystal_traits |= any(
            residue.is_water() or any(atom.has_altloc() for _, atom in atoms)
            for residue, atoms in numbered
        )
        polymer = chain.get_polymer()
        is_nucleic = bool(polymer) and polymer.check_polymer_type() in _NUCLEIC
        amino_acids: dict[int, gemmi.Residue] = {}
        for residue, atoms in _choose_conformers(numbered):
            kind = _kind(residue, is_nucleic)
            if kind == "protein":
                amino_acids[len(residues)] = residue
            residues.append(_describe(chain.name, residue, kind, atoms))
            kept.extend(index for index, _ in atoms)
        _refuse_repeated_chain([residues[index] for index in amino_acids])
        if any("CA" in residues[index].atom_names for index in amino_acids):
            entity = entry.get_entity_of(polymer) if polymer else None
            declared = entity.full_sequence if entity else []
            proteins[chain.name] = _protein(entry, chain.name, amino_acids, declared)
    topology = Topology(tuple(residues), proteins)
    return Selection(topology, np.array(kept, dtype=np.intp), next(indices), has_crystal_traits)


def _choose_conformers(
    numbered: list[tuple[gemmi.Residue, _Atoms]],
) -> list[tuple[gemmi.Residue, _Atoms]]:
    chosen: list[tuple[gemmi.Residue, _Atoms]] = []
    for residue, all_atoms in numbered:
        if residue.is_water() or residue.name in _WATER_OF_SIMULATIONS:
            continue
        atoms = _best_locations(all_atoms)
        if not atoms:
            continue
        # Two residue types modelled at one position are alternate locations too.
        if chosen and chosen[-1][0].seqid == residue.seqid and atoms[0][1].has_altloc():
            if atoms[0][1].occ > chosen[-1][1][0][1].occ:
                chosen[-1] = (residue, atoms)
        else:
            chosen.append((residue, atoms))
    return chosen


def _best_locations(atoms: _Atoms) -> _Atoms:
    locations: dict[str | int, _Atoms] = defaultdict(list)
    for index, atom in atoms:
        if atom.is_hydrogen():
            continue
        # Some tools strip the letters of alternate locations, and keep the atoms.
        namesakes = locations.get(atom.name, [])
        is_apart = bool(namesakes) and namesakes[0][1].pos.dist(atom.pos) > _FARTHEST_ALTERNATE
        is_own_atom = is_apart and not atom.has_altloc()
        locations[index if is_own_atom else atom.name].append((index, atom))
    return [max(options, key=lambda option: option[1].occ) for options in locations.values()]


def _kind(residue: gemmi.Residue, is_in_nucleic_chain: bool) -> ResidueKind:
    if residue.entity_type == gemmi.EntityType.Polymer:
        return "nucleic" if is_in_nucleic_chain else "protein"
    # Some programs write TER at each missing loop, which gemmi takes for the polymer's end.
    is_amino_acid = gemmi.find_tabulated_residue(residue.name).is_amino_acid()
    return "protein" if residue.het_flag == "A" and is_amino_acid else "ligand"


def _describe(chain: str, residue: gemmi.Residue, kind: ResidueKind, atoms: _Atoms) -> Residue:
    names = tuple(atom.name for _, atom in atoms)
    number = residue.label_seq if residue.seqid.num is None else residue.seqid.num
    elements = tuple(atom.element.name for _, atom in atoms)
    code = residue.seqid.icode.strip()
    return Residue(chain, number or 0, code, residue.name, kind, names, elements)


def _refuse_repeated_chain(residues: list[Residue]) -> None:
    # gemmi merges residues of one number and name, and so would blend two chains into one.
    if sum(residue.atom_names.count("CA") > 1 for residue in residues) > len(residues) / 2:
        raise BadFileError(
            f"the residues of chain '{residues[0].chain}' are there twice: "
            "several chains share one id, or several models lack their MODEL lines"
        )


def _protein(
    entry: gemmi.Structure, chain: str, observed: dict[int, gemmi.Residue], declared: list[str]
) -> Protein:
    if max(len(observed), len(declared)) > MAX_CHAIN_RESIDUES:
        raise BadFileError(
            f"too large: chain {chain} is over the limit of {MAX_CHAIN_RESIDUES:,} residues"
        )
    letters = one_letter_sequence(entry, (residue.name for residue in observed.values()))
    labels = [residue.label_seq or 0 for residue in observed.values()]
    fits_declared = labels == sorted(set(labels)) and 1 <= labels[0] <= labels[-1] <= len(declared)
    if not fits_declared:
        return Protein(letters, tuple(observed))
    sequence = list(one_letter_sequence(entry, map(gemmi.Entity.first_mon, declared)))
    residues: list[int | None] = [None] * len(declared)
    for index, label, letter in zip(observed, labels, letters, strict=True):
        sequence[label - 1], residues[label - 1] = letter, index
    return Protein("".join(sequence), tuple(residues))


def one_letter_sequence(entry: gemmi.Structure, residue_names: Iterable[str]) -> str:
    """Spell residues by their own letters or their parents'; X where there is neither."""
    parents = _FORCE_FIELD_PARENTS | {
        modified.res_id.name: modified.parent_comp_id for modified in entry.mod_residues
    }
    return "".join(_letter(parents.get(name, "")) or _letter(name) or "X" for name in residue_names)


@lru_cache(maxsize=1024)
def _letter(residue_name: str) -> str | None:
    known = gemmi.find_tabulated_residue(residue_name)
    letter = known.one_letter_code.upper()
    return letter if known.is_amino_acid() and letter in _STANDARD_LETTERS else None
