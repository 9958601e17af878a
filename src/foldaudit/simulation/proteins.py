"""Simulated targets: a real chain, and a made-up second state."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

import gemmi
import numpy as np

from foldaudit._base.arrays import Floats
from foldaudit.metrics.superposition import squared_distances
from foldaudit.simulation import conformers
from foldaudit.structures.model import Chain, Residue, Topology
from foldaudit.structures.writing import to_gemmi
from foldaudit.study.schema import OTHER

SIMULATED_REMARK = "REMARK 999 SIMULATED BY FOLDAUDIT: NOT A PREDICTION, NOT AN EXPERIMENT\n"

_WRONG_FOLDS = 6
_NOISE_ANGSTROMS = 0.35
_LOOP_RESIDUES = 8
_SWING_DEGREES = 65
_LIGAND = Residue("A", 900, "", "LIG", "ligand", ("C1", "C2", "C3", "C4"), ("C",) * 4)
_PLAIN = gemmi.PdbWriteOptions(minimal=True, cryst1_record=False, end_record=False)


@dataclass(frozen=True, eq=False)
class SimulatedProtein:
    name: str
    kind: str
    chain: Chain
    span: range  # the region's positions
    conformations: dict[str, list[Floats]]  # one for each state, and several for `other`
    ligand: Floats | None = None  # bound by the second state

    @property
    def states(self) -> list[str]:
        return [state for state in self.conformations if state != OTHER]

    def sample(self, state: str, random: np.random.Generator, is_bound: bool = False) -> Floats:
        """Return new coordinates that are in this state."""
        xyz = self.conformations[state][random.integers(len(self.conformations[state]))]
        return conformers.jostle(self._with_ligand(xyz, is_bound), random, _NOISE_ANGSTROMS)

    def structure(self, xyz: Floats, per_residue: Floats) -> gemmi.Structure:
        """Build a structure from coordinates, with or without the ligand's after the chain's."""
        topology = self.chain.structure.topology
        if len(xyz) > topology.first_atoms[-1]:
            topology = Topology((*topology.residues, _LIGAND), topology.proteins)
        values = np.resize(per_residue, len(topology.residues))
        return to_gemmi(topology, xyz, np.repeat(values, np.diff(topology.first_atoms)))

    def write_references(self, study_folder: Path, released: dict[str, date] | None = None) -> str:
        """Write each state's structure, and return the target's section of a study file."""
        (study_folder / "references").mkdir(parents=True, exist_ok=True)
        lines = [f"[targets.{self.name}]", f'kind = "{self.kind}"']
        lines += [f'region = "{self.span.start + 1}-{self.span.stop}"']
        lines += [] if self.ligand is None else [f'ligand = "{_LIGAND.name}"']
        for state in self.states:
            path = f"references/{self.name}_{state}.pdb"
            xyz = self._with_ligand(self.conformations[state][0], state == self.states[1])
            (study_folder / path).write_text(pdb_text(self.structure(xyz, np.zeros(1))))
            given = f'"{path}"'
            if released:
                given = f"{{ structure = {given}, released = {released[state]} }}"
            lines.append(f"states.{state} = {given}")
        return "\n".join([*lines, ""])

    def _with_ligand(self, xyz: Floats, is_bound: bool) -> Floats:
        return np.concatenate([xyz, self.ligand]) if is_bound and self.ligand is not None else xyz


def fold_switcher(name: str, chain: Chain, region_length: int = 48) -> SimulatedProtein:
    """Let a chain's last residues fold into hairpins too."""
    span = range(len(chain.sequence) - region_length, len(chain.sequence))
    random = np.random.default_rng(len(chain.sequence))
    coils = (conformers.coil(len(span), random) for _ in range(_WRONG_FOLDS))
    conformations = {
        "native": [chain.structure.xyz],
        "switched": [conformers.refold(chain, span.start, conformers.hairpins(len(span)))],
        OTHER: [conformers.refold(chain, span.start, each) for each in coils],
    }
    return SimulatedProtein(name, "fold", chain, span, conformations)


def cryptic_pocket(name: str, chain: Chain) -> SimulatedProtein:
    """Let a loop swing open, and put a ligand where it was."""
    trace = chain.structure.xyz[chain.ca_atoms]

    def merit(option: tuple[range, int]) -> float:
        """Prefer a loop that moves far, from a crowded place to an empty one."""
        loop, degrees = option
        moved, rest = (
            conformers.swing(chain, loop, degrees)[chain.ca_atoms[loop]],
            np.delete(trace, loop, 0),
        )
        before, after = (
            (squared_distances(xyz[:, None], rest) < 81).sum() for xyz in (trace[loop], moved)
        )
        return float(squared_distances(moved, trace[loop]).mean() * (before - after))

    loops = [range(start, start + _LOOP_RESIDUES) for start in range(10, len(trace) - 18)]
    whole = (loop for loop in loops if not set(chain.breaks) & {*loop, loop.stop})
    span, degrees = max(
        ((loop, d) for loop in whole for d in (_SWING_DEGREES, -_SWING_DEGREES)), key=merit
    )
    conformations = {
        "closed": [chain.structure.xyz],
        "open": [conformers.swing(chain, span, degrees)],
        OTHER: [conformers.swing(chain, span, factor * degrees) for factor in (2.2, 2.6)],
    }
    return SimulatedProtein(name, "loop", chain, span, conformations, trace[span][2:6] + 0.3)


def pdb_text(structure: gemmi.Structure) -> str:
    return f"{SIMULATED_REMARK}MODEL     1\n{structure.make_pdb_string(_PLAIN)}ENDMDL\nEND\n"


def fold_switchers() -> list[SimulatedProtein]:
    """Return four chains of earthworm haemoglobin (2gtl), which in truth switch no fold."""
    return [fold_switcher(f"sim_globin_{c}", conformers.real_chain("2gtl", c)) for c in "ABCD"]


def cryptic_pockets() -> list[SimulatedProtein]:
    """Return eight pieces of 2gtl's linkers and of a penicillin-binding protein (7ok9)."""
    chains = [conformers.real_chain("2gtl", name, 110, start=100) for name in "MNO"]
    chains += [conformers.real_chain("7ok9", "A", 100, start) for start in range(20, 520, 100)]
    return [cryptic_pocket(f"sim_pocket_{n}", chain) for n, chain in enumerate(chains, start=1)]
