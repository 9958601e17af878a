"""A worker's job: measure how far each relaxed structure lies from an unrelaxed one."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from foldaudit._base.arrays import Floats, Integers
from foldaudit.lake.structures import read_structures
from foldaudit.lake.tables import RELAXATIONS
from foldaudit.metrics.superposition import fitted_rmsd, squared_distances
from foldaudit.structures.model import STEPS_PER_ANGSTROM, Structure


@dataclass(frozen=True)
class RelaxationTask:
    pairs: list[tuple[str, str]]  # relaxed, then unrelaxed
    ids_by_part: dict[Path, list[str]]


class _Trace(NamedTuple):
    xyz: Floats
    plddts: Integers | None


def measure_relaxations(task: RelaxationTask) -> pa.Table:
    traces = {
        structure.id: _trace(structure)
        for part, ids in task.ids_by_part.items()
        for structure in read_structures(part, ids)
    }
    return RELAXATIONS.from_rows(
        [
            {"structure_id": first, "unrelaxed_id": second}
            | _compare(traces[first], traces[second])
            for first, second in task.pairs
        ]
    )


def _trace(structure: Structure) -> _Trace:
    atoms = np.concatenate([chain.observed_ca_atoms for chain in structure.chains.values()])
    plddts = structure.b_factors[atoms] if structure.has_plddt else None
    return _Trace(structure.coordinates[atoms] / STEPS_PER_ANGSTROM, plddts)


def _compare(relaxed: _Trace, unrelaxed: _Trace) -> dict[str, Any]:
    if relaxed.xyz.shape != unrelaxed.xyz.shape:
        return {}
    return {
        "rmsd_in_place": np.sqrt(squared_distances(relaxed.xyz, unrelaxed.xyz).mean()),
        "rmsd_fitted": fitted_rmsd(relaxed.xyz[None], unrelaxed.xyz)[0],
        "is_plddt_kept": relaxed.plddts is None
        or (unrelaxed.plddts is not None and np.array_equal(relaxed.plddts, unrelaxed.plddts)),
    }
