"""New conformations of a real chain, made by turning its backbone bonds."""

from functools import cache
from importlib import resources

import gemmi
import numpy as np
from msgspec.structs import replace

from foldaudit._base.arrays import Floats
from foldaudit.structures.model import Chain, Protein, Structure, Topology
from foldaudit.structures.parsing import parse_structure_file

Torsions = tuple[float, float]  # φ and ψ, in degrees

_STRAND: Torsions = (-125, 135)
_TURN: list[Torsions] = [(60, -120), (-80, 0)]
_COIL: list[Torsions] = [(-70, 145), (-90, 0), (60, 40), (-125, 135), (-80, 80)]
_STRAND_RESIDUES = 8


@cache
def _entry(pdb_id: str) -> Structure:
    name = f"{pdb_id}.pdb"
    return parse_structure_file(
        (resources.files("tmtools") / "data" / name).read_bytes(), name
    ).first


def real_chain(pdb_id: str, name: str, length: int | None = None, start: int = 0) -> Chain:
    """Return a chain of an entry that tmtools ships (2gtl or 7ok9), as chain A from residue 1."""
    source = _entry(pdb_id).chains[name]
    topology = source.structure.topology
    positions = np.flatnonzero(source.is_observed)[start:][:length].tolist()
    indices = [topology.proteins[name].residues[position] or 0 for position in positions]
    atoms = topology.atoms_of(indices)
    residues = tuple(
        replace(topology.residues[index], chain="A", number=number, insertion_code="")
        for number, index in enumerate(indices, start=1)
    )
    protein = Protein("".join(source.sequence[p] for p in positions), tuple(range(len(residues))))
    numbers = source.structure.coordinates[atoms], source.structure.b_factors[atoms]
    return Chain(Structure(Topology(residues, {"A": protein}), *numbers, has_plddt=False), "A")


def hairpins(length: int) -> list[Torsions]:
    repeat = [_STRAND] * _STRAND_RESIDUES + _TURN
    return [repeat[index % len(repeat)] for index in range(length)]


def coil(length: int, random: np.random.Generator) -> list[Torsions]:
    return [_COIL[index] for index in random.integers(len(_COIL), size=length)]


def refold(chain: Chain, start: int, torsions: list[Torsions]) -> Floats:
    """Return the chain's coordinates with these torsions set, from position `start` on.

    Bond lengths and angles stay as they are; clashes are not avoided.
    """
    xyz = chain.structure.xyz.copy()
    first_atoms, backbone = chain.structure.topology.first_atoms, chain.backbone_atoms
    for position, (phi, psi) in enumerate(torsions[: len(backbone) - start - 1], start):
        n, ca, c, o = backbone[position]
        later = np.arange(first_atoms[position + 1], len(xyz))
        own = np.arange(first_atoms[position], first_atoms[position + 1])
        _set_torsion(xyz, [backbone[position - 1, 2], n, ca, c], phi, [*own, *later])
        _set_torsion(xyz, [n, ca, c, backbone[position + 1, 0]], psi, [o, *later])
    return xyz


def swing(chain: Chain, loop: range, degrees: float) -> Floats:
    """Return the chain's coordinates with a loop turned about the line between its neighbours."""
    xyz = chain.structure.xyz.copy()
    before, after = xyz[chain.ca_atoms[[loop.start - 1, loop.stop]]]
    atoms = chain.structure.topology.atoms_of(loop)
    xyz[atoms] = (xyz[atoms] - before) @ rotation_about(
        after - before, np.radians(degrees)
    ) + before
    return xyz


def jostle(xyz: Floats, random: np.random.Generator, size: float) -> Floats:
    """Bend a structure smoothly by about `size` Å, and put it anywhere in space."""
    waves = np.sin(xyz @ random.normal(0, 0.12, (3, 4)) + random.uniform(0, 2 * np.pi, 4))
    bent = xyz + waves @ random.normal(0, size / 2.5, (4, 3)) + random.normal(0, 0.02, xyz.shape)
    rotation = rotation_about(random.normal(size=3), random.uniform(0, 2 * np.pi))
    return (bent - bent.mean(axis=0)) @ rotation


def rotation_about(axis: Floats, radians: float) -> Floats:
    """Return the matrix that turns row vectors about an axis (Rodrigues' formula)."""
    cross = np.cross(axis / np.linalg.norm(axis), np.eye(3))
    return np.eye(3) + np.sin(radians) * cross + (1 - np.cos(radians)) * cross @ cross


def _set_torsion(xyz: Floats, atoms: list[int], degrees: float, moving: list[int]) -> None:
    now = gemmi.calculate_dihedral(*(gemmi.Position(*xyz[atom]) for atom in atoms))
    pivot, axis = xyz[atoms[2]].copy(), xyz[atoms[2]] - xyz[atoms[1]]
    xyz[moving] = (xyz[moving] - pivot) @ rotation_about(axis, np.radians(degrees) - now) + pivot
