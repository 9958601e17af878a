"""From gemmi's atoms to a Topology: which atoms to keep, and each chain's sequence."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count, pairwise

import gemmi
import numpy as np

from foldaudit._base.arrays import Indices
from foldaudit._base.errors import BadFileError
from foldaudit._base.limits import MAX_CHAIN_RESIDUES
from foldaudit.structures.chain_parting import Seam, has_spacer
from foldaudit.structures.model import Protein, Residue, ResidueKind, Topology
from foldaudit.structures.residue_names import (
    SIMULATED_WATER,
    TERMINAL_OXYGENS,
    is_amino_acid,
    letter_of,
)
from foldaudit.structures.runs import residue_runs

_NUCLEIC = (gemmi.PolymerType.Dna, gemmi.PolymerType.Rna, gemmi.PolymerType.DnaRnaHybrid)
_FARTHEST_ALTERNATE = 1.1  # Å; closer than any two bonded heavy atoms

_Atoms = list[tuple[int, gemmi.Atom]]  # each with its index in the file's model


@dataclass(frozen=True)
class Selection:
    """A topology, and where its atoms are among the `atom_count` of the file's model."""

    topology: Topology
    atoms: Indices
    atom_count: int
    has_crystal_traits: bool  # water or alternate locations, which no predictor writes
    seams: dict[str, tuple[Seam, ...]]  # of each chain id that may hold several chains


def select_atoms(entry: gemmi.Structure, model: gemmi.Model) -> Selection:
    """Keep the heavy atoms outside water, at the alternate location of highest occupancy."""
    residues: list[Residue] = []
    proteins: dict[str, Protein] = {}
    seams: dict[str, tuple[Seam, ...]] = {}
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
        chosen = _choose_conformers(numbered)
        for (residue, atoms), (following, _) in pairwise([*chosen, (None, [])]):
            kind = _kind(residue, following, is_nucleic)
            if kind == "protein":
                amino_acids[len(residues)] = residue
            residues.append(_describe(chain.name, residue, kind, atoms))
            kept.extend(index for index, _ in atoms)
        if any("CA" in residues[index].atom_names for index in amino_acids):
            entity = entry.get_entity_of(polymer) if polymer else None
            declared = entity.full_sequence if entity else []
            protein = proteins[chain.name] = _protein(entry, chain.name, amino_acids, declared)
            # A declared sequence with residues left out accounts for every gap.
            numbers = [residues[index].number for index in amino_acids]
            marked = _seams(list(amino_acids.values()), numbers, bool(residue_runs(chain)))
            own = () if None in protein.residues else tuple(marked)
            if own or has_spacer(protein.sequence):
                seams[chain.name] = own
    topology, atoms_kept = Topology(tuple(residues), proteins), np.array(kept, dtype=np.intp)
    return Selection(topology, atoms_kept, next(indices), has_crystal_traits, seams)


def _choose_conformers(
    numbered: list[tuple[gemmi.Residue, _Atoms]],
) -> list[tuple[gemmi.Residue, _Atoms]]:
    chosen: list[tuple[gemmi.Residue, _Atoms]] = []
    for residue, all_atoms in numbered:
        if residue.is_water() or residue.name in SIMULATED_WATER:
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
    heavy = [(index, atom) for index, atom in atoms if not atom.is_hydrogen()]
    if len({atom.name for _, atom in heavy}) == len(heavy):
        return heavy
    locations: dict[str | int, _Atoms] = defaultdict(list)
    for index, atom in heavy:
        # Some tools strip the letters of alternate locations, and keep the atoms.
        namesakes = locations.get(atom.name, [])
        is_apart = bool(namesakes) and namesakes[0][1].pos.dist(atom.pos) > _FARTHEST_ALTERNATE
        is_own_atom = is_apart and not atom.has_altloc()
        locations[index if is_own_atom else atom.name].append((index, atom))
    return [max(options, key=lambda option: option[1].occ) for options in locations.values()]


def _kind(
    residue: gemmi.Residue, following: gemmi.Residue | None, is_in_nucleic_chain: bool
) -> ResidueKind:
    if residue.entity_type == gemmi.EntityType.Polymer:
        return "nucleic" if is_in_nucleic_chain else "protein"
    # Some programs write TER at each missing loop, which gemmi takes for the polymer's end.
    # A modified residue is a HETATM there too, and shows by the ATOM residue that follows it.
    is_in_chain = residue.het_flag == "A" or (
        following is not None
        and following.het_flag == "A"
        and is_amino_acid(following.name)
        and following.seqid.num == (residue.seqid.num or 0) + 1
    )
    return "protein" if is_in_chain and is_amino_acid(residue.name) else "ligand"


def _describe(chain: str, residue: gemmi.Residue, kind: ResidueKind, atoms: _Atoms) -> Residue:
    names = tuple(atom.name for _, atom in atoms)
    if kind == "protein" and "O" not in names and letter_of(residue.name):
        names = tuple(TERMINAL_OXYGENS.get(name, name) for name in names)
    number = residue.label_seq if residue.seqid.num is None else residue.seqid.num
    elements = tuple(atom.element.name for _, atom in atoms)
    code = residue.seqid.icode.strip()
    return Residue(chain, number or 0, code, residue.name, kind, names, elements)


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


def _seams(amino_acids: list[gemmi.Residue], numbers: list[int], has_runs: bool) -> Iterator[Seam]:
    for position, (before, after) in enumerate(pairwise(amino_acids), start=1):
        is_new_polymer = before.subchain != after.subchain and (
            before.entity_type == after.entity_type == gemmi.EntityType.Polymer
        )
        starts_run = is_new_polymer or (has_runs and before.segment != after.segment)
        if starts_run or not 0 <= numbers[position] - numbers[position - 1] <= 1:
            yield Seam(position, starts_run)


def one_letter_sequence(entry: gemmi.Structure, residue_names: Iterable[str]) -> str:
    """Spell residues by their own letters or their parents'; X where there is neither."""
    parents = {each.res_id.name: each.parent_comp_id for each in entry.mod_residues}
    return "".join(
        letter_of(parents.get(name, "")) or letter_of(name) or "X" for name in residue_names
    )
