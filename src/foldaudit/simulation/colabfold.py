"""Simulated predictions, written as ColabFold writes a job."""

import gzip
import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import gemmi
import numpy as np

from foldaudit._base.arrays import Floats
from foldaudit.simulation.proteins import SIMULATED_REMARK, SimulatedProtein, pdb_text
from foldaudit.structures.formats import is_mmcif

_NETWORKS = 5
_CONFIDENT_PLDDT, _UNSURE_PLDDT = (80, 94), (42, 58)


class Planned(NamedTuple):
    """The truth about one model."""

    state: str
    is_confident: bool = True


def write_job(
    folder: Path,
    protein: SimulatedProtein,
    plan: Sequence[Planned],
    seed: int,
    max_seq: int = 512,
    suffix: str = ".pdb",
) -> list[Path]:
    """Write one model for each item of the plan, and return their files in the plan's order."""
    random = np.random.default_rng(seed)
    folder.mkdir(parents=True, exist_ok=True)
    config = {"model_type": "alphafold2_ptm", "max_seq": max_seq, "max_extra_seq": 2 * max_seq}
    config |= {"use_templates": False, "use_dropout": False, "simulated": True}
    (folder / "config.json").write_text(json.dumps(config))
    plddts = [_plddt(protein, planned, random) for planned in plan]
    ranks = np.argsort(np.argsort([-plddt.mean() for plddt in plddts])) + 1
    files = []
    for index, (planned, plddt, rank) in enumerate(zip(plan, plddts, ranks, strict=True)):
        seed_number, network = divmod(index, _NETWORKS)
        model = f"rank_{rank:03d}_alphafold2_ptm_model_{network + 1}_seed_{seed_number:03d}"
        scores = {"plddt": plddt.tolist(), "ptm": round(plddt.mean() / 110, 2)}
        (folder / f"{protein.name}_scores_{model}.json").write_text(json.dumps(scores))
        files.append(folder / f"{protein.name}_unrelaxed_{model}{suffix}")
        structure = protein.structure(protein.sample(planned.state, random), plddt)
        files[-1].write_bytes(_encoded(structure, suffix))
    return files


def _encoded(structure: gemmi.Structure, suffix: str) -> bytes:
    if is_mmcif(suffix):
        text = f"# {SIMULATED_REMARK}{structure.make_mmcif_document().as_string()}#\n"
    else:
        text = pdb_text(structure)
    return gzip.compress(text.encode(), 1, mtime=0) if suffix.endswith(".gz") else text.encode()


def _plddt(protein: SimulatedProtein, planned: Planned, random: np.random.Generator) -> Floats:
    length = len(protein.chain.sequence)
    level = random.uniform(*(_CONFIDENT_PLDDT if planned.is_confident else _UNSURE_PLDDT))
    values = level + np.convolve(random.normal(0, 7, length), np.ones(5) / 5, mode="same")
    values[protein.span] -= 0 if planned.state == protein.states[0] else random.uniform(4, 20)
    return values.clip(20, 98.5).round(2)
