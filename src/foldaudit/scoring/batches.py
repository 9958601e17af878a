"""A worker's jobs: align a batch of sequences, or measure a batch of stored chains."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa

from foldaudit.lake.structures import read_structures, sequence_id
from foldaudit.lake.tables import ALIGNMENTS, MEASUREMENTS
from foldaudit.metrics.gauge import Gauge
from foldaudit.metrics.measure import measure
from foldaudit.scoring.spot_checks import SpotCheck, check_with_tmtools
from foldaudit.structures.alignment import SequencePanel, align
from foldaudit.structures.model import Chain


@dataclass(frozen=True)
class AlignTask:
    panel_id: str
    targets: list[str]
    sequences: list[str]


@dataclass(frozen=True)
class MeasureTask:
    part: Path
    wanted: list[tuple[str, str, str]]  # structure_id, chain, gauge_id
    gauges: dict[str, Gauge]
    metric_version: str
    spot_check: SpotCheck


def align_batch(task: AlignTask) -> tuple[int, pa.Table]:
    batch = SequencePanel(task.sequences)
    hits: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for target in task.targets:
        for sequence in batch.related_to(target):
            hit = align(target, sequence)
            hits[sequence].append(
                {"target_sequence_id": sequence_id(target), "evalue": hit.evalue}
                | {"n_aligned": hit.n_aligned, "n_identical": hit.n_identical}
                | {"identity": hit.identity, "coverage": hit.n_aligned / len(target)}
                | {"aligned_start": hit.first[0], "aligned_stop": hit.first[-1] + 1}
            )
    rows = [
        {"panel_id": task.panel_id, "sequence_id": sequence_id(sequence)} | hit
        for sequence in task.sequences
        for hit in hits[sequence] or [{}]
    ]
    return len(task.sequences), ALIGNMENTS.from_rows(rows)


def measure_batch(task: MeasureTask) -> pa.Table:
    ids = {structure_id for structure_id, _, _ in task.wanted}
    structures = {structure.id: structure.chains for structure in read_structures(task.part, ids)}
    chains: dict[str, list[Chain]] = defaultdict(list)
    for structure_id, name, gauge_id in task.wanted:
        chains[gauge_id].append(structures[structure_id][name])
    rows = []
    for gauge_id, gauge in task.gauges.items():
        for chain, values in measure(gauge, chains[gauge_id]):
            key = chain.structure.id, chain.name, gauge_id
            if key in task.spot_check.keys:
                values |= check_with_tmtools(gauge, chain, values) | {
                    "spot_check": task.spot_check.id
                }
            identifiers = dict(zip(MEASUREMENTS.key, key, strict=True))
            rows.append(values | identifiers | {"metric_version": task.metric_version})
    return MEASUREMENTS.from_rows(rows)
