"""A worker's job: cluster the models of one target and method."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from foldaudit._base.arrays import Floats
from foldaudit.lake.tables import CLUSTERS
from foldaudit.metrics.clustering import default_radius, greedy_clusters
from foldaudit.pipeline.stored_chains import paired_ca_atoms, read_chains
from foldaudit.structures.model import STEPS_PER_ANGSTROM

_HELD_BY = 0.9  # of the sample hold each compared residue; a chain that lacks one is left out
_FEWEST_RESIDUES = 3
_ASSIGNED_AT_A_TIME = 2000


class Member(NamedTuple):
    model_id: str
    chain: str
    structure_id: str
    part: str


@dataclass(frozen=True)
class ClusterTask:
    lake: Path
    clustering_id: str
    sequence: str  # the target's
    members: list[Member]
    radius: float | None
    sample_size: int


def cluster_models(task: ClusterTask) -> pa.Table:
    """Cluster a seeded sample, then give each other chain to the first centre within the radius."""
    # Imported here, so that only processes that measure load numba.
    from foldaudit.metrics._kernels.pairwise import pairwise_rmsd

    members = sorted(task.members)
    sample = sorted(random.Random(0).sample(members, min(task.sample_size, len(members))))
    traces = _traces(task, sample)
    is_held = ~np.isnan(traces[:, :, 0])
    is_compared = is_held.sum(axis=0) / max(is_held.any(axis=1).sum(), 1) >= _HELD_BY
    sample, points = _whole(sample, traces[:, is_compared])
    found: dict[Member, dict[str, Any]] = {}
    radius = task.radius
    if sample and is_compared.sum() >= _FEWEST_RESIDUES:
        rmsds = pairwise_rmsd(points)
        radius = radius or default_radius(rmsds)
        clusters, centres = greedy_clusters(rmsds, radius)
        for index, (member, cluster) in enumerate(zip(sample, clusters.tolist(), strict=True)):
            is_centre = index == centres[cluster]
            found[member] = _row(
                cluster, 0 if is_centre else rmsds[index, centres[cluster]], is_centre
            )
        rest = sorted(set(members) - found.keys(), key=lambda member: member.part)
        for start in range(0, len(rest), _ASSIGNED_AT_A_TIME):
            batch = rest[start : start + _ASSIGNED_AT_A_TIME]
            batch, others = _whole(batch, _traces(task, batch)[:, is_compared])
            for member, distances in zip(
                batch, pairwise_rmsd(others, points[centres]), strict=True
            ):
                if len(near := np.flatnonzero(distances <= radius)):
                    found[member] = _row(int(near[0]), distances[near[0]], is_centre=False)
    shared = {"clustering_id": task.clustering_id, "cluster_radius": radius}
    return CLUSTERS.from_rows([shared | m._asdict() | found.get(m, {}) for m in members])


def _row(cluster: int, rmsd: float, is_centre: bool) -> dict[str, Any]:
    return {"cluster": cluster + 1, "is_centre": is_centre, "rmsd_to_centre": float(rmsd)}


def _whole(members: list[Member], traces: Floats) -> tuple[list[Member], Floats]:
    is_whole = ~np.isnan(traces).any(axis=(1, 2))
    return [members[index] for index in np.flatnonzero(is_whole).tolist()], traces[is_whole]


def _traces(task: ClusterTask, members: Sequence[Member]) -> Floats:
    """Return CA positions at each position of the target's sequence, NaN where there is none."""
    traces = np.full((len(members), len(task.sequence), 3), np.nan)
    for index, chain in read_chains(task.lake, members):
        if chain.structure.has_failed:
            continue
        positions, atoms = paired_ca_atoms(task.sequence, chain.structure.topology, chain.name)
        traces[index, positions] = chain.structure.coordinates[atoms] / STEPS_PER_ANGSTROM
    return traces
