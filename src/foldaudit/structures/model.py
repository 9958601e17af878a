"""One structure in memory: heavy atoms of all chains and ligands, without water."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

import msgspec
import numpy as np

from foldaudit._base.arrays import Floats, Indices, Integers, Mask
from foldaudit._base.fingerprints import fingerprint

BACKBONE = ("N", "CA", "C", "O")
MISSING = -1  # the index of an atom that a residue lacks
STEPS_PER_ANGSTROM = 1000
STEPS_PER_B_FACTOR = 100
# Neighbouring CA atoms are 3.8 Å apart; with one residue missing, 5.4 Å or more.
LONGEST_CA_STEP = 4.8

ResidueKind = Literal["protein", "nucleic", "ligand"]


class Residue(msgspec.Struct, frozen=True, array_like=True):
    chain: str
    number: int
    insertion_code: str
    name: str
    kind: ResidueKind
    atom_names: tuple[str, ...]
    elements: tuple[str, ...]

    @property
    def label(self) -> str:
        """The author's number, such as "60A"."""
        return f"{self.number}{self.insertion_code}"


class Protein(msgspec.Struct, frozen=True):
    """A protein chain's sequence, and which residue of the topology is at each position."""

    sequence: str
    residues: tuple[int | None, ...]


class Links(NamedTuple):
    """How a structure hangs together, by residue."""

    anchors: Indices  # each residue's CA, or else its first atom
    owners: Indices  # each atom's residue
    molecules: Indices  # each residue's chain or ligand, counted from 0
    is_amino_acid: Mask
    is_peptide_bond: Mask  # between each residue and the next, by their numbers


class Topology(msgspec.Struct, frozen=True, dict=True, eq=False):
    """Everything about a structure but its numbers. Models of one protein share one."""

    residues: tuple[Residue, ...]
    proteins: dict[str, Protein]

    @staticmethod
    @lru_cache(maxsize=256)
    def from_json(text: str) -> "Topology":
        return msgspec.json.decode(text, type=Topology)

    @cached_property
    def json(self) -> str:
        return msgspec.json.encode(self).decode()

    @cached_property
    def digest(self) -> str:
        return fingerprint(self.json.encode())

    @cached_property
    def first_atoms(self) -> Indices:
        """Where each residue's atoms start, and where the last one's end."""
        return np.cumsum([0, *(len(residue.atom_names) for residue in self.residues)])

    @cached_property
    def backbone_atoms(self) -> dict[str, Indices]:
        """For each protein chain, the indices of N, CA, C and O, shape (length, 4)."""
        return {
            name: np.array(
                [[self.find_atom(index, atom) for atom in BACKBONE] for index in protein.residues]
            )
            for name, protein in self.proteins.items()
        }

    @cached_property
    def observed_ca_atoms(self) -> dict[str, Indices]:
        """For each protein chain, the indices of the CA atoms that it has."""
        traces = {
            name: np.array([self.find_atom(index, "CA") for index in protein.residues])
            for name, protein in self.proteins.items()
        }
        return {name: atoms[atoms != MISSING] for name, atoms in traces.items()}

    @cached_property
    def ca_atoms(self) -> Indices:
        """The CA atoms of all protein chains."""
        return np.concatenate(list(self.observed_ca_atoms.values()))

    @cached_property
    def links(self) -> Links:
        alpha_carbons = np.array([self.find_atom(i, "CA") for i in range(len(self.residues))])
        is_amino_acid = (alpha_carbons != MISSING) & [r.kind == "protein" for r in self.residues]
        pairs = list(pairwise(self.residues))
        is_joined = np.array(
            [a.chain == b.chain and a.kind == b.kind != "ligand" for a, b in pairs], dtype=bool
        )
        is_next = np.array([0 <= b.number - a.number <= 1 for a, b in pairs], dtype=bool)
        return Links(
            np.where(is_amino_acid, alpha_carbons, self.first_atoms[:-1]),
            np.repeat(np.arange(len(self.residues)), np.diff(self.first_atoms)),
            np.cumsum([0, *~is_joined]),
            is_amino_acid,
            is_joined & is_next & is_amino_acid[:-1] & is_amino_acid[1:],
        )

    @cached_property
    def side_chain_atoms(self) -> Indices:
        """The index of each side-chain atom beside that of its residue's CA, shape (2, atoms)."""
        pairs = [
            (first + offset, first + residue.atom_names.index("CA"))
            for first, residue in zip(self.first_atoms.tolist(), self.residues, strict=False)
            if residue.kind == "protein" and "CA" in residue.atom_names
            for offset, name in enumerate(residue.atom_names)
            if name not in BACKBONE
        ]
        return np.array(pairs, dtype=np.intp).reshape(-1, 2).T.copy()

    def atoms_of(self, residues: Iterable[int]) -> Indices:
        ranges = (range(*self.first_atoms[index : index + 2]) for index in residues)
        return np.array([atom for atoms in ranges for atom in atoms], dtype=np.intp)

    def find_atom(self, residue: int | None, name: str) -> int:
        """Return the index of a residue's atom, or MISSING."""
        if residue is None or name not in self.residues[residue].atom_names:
            return MISSING
        return int(self.first_atoms[residue]) + self.residues[residue].atom_names.index(name)


@dataclass(frozen=True, eq=False)
class Structure:
    """Coordinates in thousandths of an Å, shape (atoms, 3), and B-factors in hundredths.

    Where `has_plddt`, the B-factors are pLDDT on the scale 0 to 100.
    """

    topology: Topology
    coordinates: Integers
    b_factors: Integers
    has_plddt: bool

    @classmethod
    def failed(cls, topology: Topology) -> "Structure":
        """Return a prediction that gave no usable coordinates. All of its numbers are zero."""
        n_atoms = topology.first_atoms[-1]
        return cls(topology, np.zeros((n_atoms, 3), np.int32), np.zeros(n_atoms, np.int32), False)

    @cached_property
    def has_failed(self) -> bool:
        return not self.coordinates.any()

    @cached_property
    def id(self) -> str:
        """A hash of the whole content, which is all that a measurement can depend on."""
        numbers = (self.coordinates.tobytes(), self.b_factors.tobytes())
        return fingerprint(self.topology.digest, *numbers, self.has_plddt)

    @cached_property
    def xyz(self) -> Floats:
        """Coordinates in Å."""
        return self.coordinates / STEPS_PER_ANGSTROM

    @cached_property
    def trace_ids(self) -> dict[str, str]:
        traces = self.topology.observed_ca_atoms.items()
        return {n: fingerprint(self.coordinates.take(atoms, 0).tobytes()) for n, atoms in traces}

    @property
    def chains(self) -> dict[str, "Chain"]:
        """The protein chains, by author id."""
        return {name: Chain(self, name) for name in self.topology.proteins}


@dataclass(frozen=True, eq=False)
class Chain:
    """One protein chain. Positions count along its sequence, residues without atoms included."""

    structure: Structure
    name: str

    @property
    def sequence(self) -> str:
        return self.structure.topology.proteins[self.name].sequence

    @property
    def backbone_atoms(self) -> Indices:
        return self.structure.topology.backbone_atoms[self.name]

    @property
    def ca_atoms(self) -> Indices:
        return self.backbone_atoms[:, BACKBONE.index("CA")]

    @property
    def is_observed(self) -> Mask:
        """Which positions have a CA atom."""
        return self.ca_atoms != MISSING

    @property
    def observed_ca_atoms(self) -> Indices:
        return self.structure.topology.observed_ca_atoms[self.name]

    @property
    def protein_atoms(self) -> Indices:
        """Every atom of the chain's residues, without its ligands."""
        residues = self.structure.topology.proteins[self.name].residues
        return self.structure.topology.atoms_of(index for index in residues if index is not None)

    @cached_property
    def breaks(self) -> tuple[int, ...]:
        """Positions before which residues are missing that the sequence doesn't mention."""
        steps = np.diff(self.structure.coordinates[self.ca_atoms], axis=0) / STEPS_PER_ANGSTROM
        is_long = np.einsum("ij,ij->i", steps, steps) > LONGEST_CA_STEP**2
        observed = self.is_observed
        return tuple((np.flatnonzero(is_long & observed[:-1] & observed[1:]) + 1).tolist())

    @property
    def trace_id(self) -> str:
        """A hash of the CA coordinates: the same for a chain saved again in another format."""
        return self.structure.trace_ids[self.name]

    def residue(self, position: int) -> Residue | None:
        index = self._residue_index(position)
        return None if index is None else self.structure.topology.residues[index]

    def describe(self, position: int) -> str:
        residue = self.residue(position)
        return f"{residue.name} {residue.label}" if residue else "an unmodelled residue"

    def find_atom(self, position: int, name: str) -> int:
        """Return the index in the structure of an atom, or MISSING."""
        return self.structure.topology.find_atom(self._residue_index(position), name)

    def _residue_index(self, position: int) -> int | None:
        return self.structure.topology.proteins[self.name].residues[position]
