"""Simulated targets: a real chain, and a made-up second state."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import gemmi
import numpy as np

from foldaudit.arrays import Floats
from foldaudit.simulation import conformers
from foldaudit.structures.model import Chain
from foldaudit.structures.writing import to_gemmi
from foldaudit.study.schema import OTHER

SIMULATED_REMARK = "REMARK 999 SIMULATED BY FOLDAUDIT: NOT A PREDICTION, NOT AN EXPERIMENT\n"

_WRONG_FOLDS = 6
_NOISE_ANGSTROMS = 0.35
_PLAIN = gemmi.PdbWriteOptions(minimal=True, cryst1_record=False, end_record=False)


@dataclass(frozen=True)
class FoldSwitcher:
    """A real chain whose last `region_length` residues can also fold into hairpins."""

    name: str
    chain: Chain
    region_length: int = 48

    @property
    def span(self) -> range:
        """The region's positions."""
        return range(len(self.chain.sequence) - self.region_length, len(self.chain.sequence))

    @cached_property
    def conformations(self) -> dict[str, list[Floats]]:
        """Coordinates by state: one set for each real state, and several for `other`."""
        random = np.random.default_rng(len(self.chain.sequence))
        coils = (conformers.coil(len(self.span), random) for _ in range(_WRONG_FOLDS))
        switched = conformers.hairpins(len(self.span))
        return {
            "native": [self.chain.structure.xyz],
            "switched": [conformers.refold(self.chain, self.span.start, switched)],
            OTHER: [conformers.refold(self.chain, self.span.start, each) for each in coils],
        }

    def sample(self, state: str, random: np.random.Generator) -> Floats:
        """Return new coordinates that are in this state."""
        options = self.conformations[state]
        return conformers.jostle(options[random.integers(len(options))], random, _NOISE_ANGSTROMS)

    def structure(self, xyz: Floats, per_residue: Floats) -> gemmi.Structure:
        topology = self.chain.structure.topology
        return to_gemmi(topology, xyz, np.repeat(per_residue, np.diff(topology.first_atoms)))

    def write_references(self, study_folder: Path) -> str:
        """Write each state's structure, and return the target's section of a study file."""
        (study_folder / "references").mkdir(parents=True, exist_ok=True)
        states = {s: f"references/{self.name}_{s}.pdb" for s in self.conformations if s != OTHER}
        for state, path in states.items():
            flat = np.zeros(len(self.chain.sequence))
            (study_folder / path).write_text(
                pdb_text(self.structure(self.conformations[state][0], flat))
            )
        listed = ", ".join(f'{state} = "{path}"' for state, path in states.items())
        region = f"{self.span.start + 1}-{self.span.stop}"
        return f'[targets.{self.name}]\nregion = "{region}"\nstates = {{ {listed} }}\n'


def pdb_text(structure: gemmi.Structure) -> str:
    return f"{SIMULATED_REMARK}MODEL     1\n{structure.make_pdb_string(_PLAIN)}ENDMDL\nEND\n"


def fold_switchers() -> list[FoldSwitcher]:
    """Return four chains of earthworm haemoglobin (2gtl), which in truth switch no fold."""
    return [
        FoldSwitcher(f"sim_globin_{name}", conformers.real_chain("2gtl", name)) for name in "ABCD"
    ]
