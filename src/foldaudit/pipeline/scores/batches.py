"""A worker's job: measure a batch of stored chains."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from foldaudit.lake.structures import read_structures
from foldaudit.lake.tables import MEASUREMENTS
from foldaudit.metrics.measure import measure
from foldaudit.metrics.metric import MeasurementSpec
from foldaudit.pipeline.scores.spot_checks import SpotCheck, difference_from_tmtools
from foldaudit.structures.model import Chain


@dataclass(frozen=True)
class MeasureTask:
    part: Path
    wanted: list[tuple[str, str, list[str]]]  # structure_id, chain, and the ids of its specs
    specs: dict[str, MeasurementSpec]
    spot_check: SpotCheck


def measure_batch(task: MeasureTask) -> pa.Table:
    ids = {structure_id for structure_id, _, _ in task.wanted}
    structures = {structure.id: structure.chains for structure in read_structures(task.part, ids)}
    by_specs: dict[tuple[str, ...], list[Chain]] = defaultdict(list)
    for structure_id, name, spec_ids in task.wanted:
        by_specs[tuple(sorted(spec_ids))].append(structures[structure_id][name])
    rows = []
    for own_ids, chains in by_specs.items():
        for measured in measure([task.specs[each] for each in own_ids], chains):
            key = measured.chain.structure.id, measured.chain.name, measured.spec.id
            row = dict(zip(MEASUREMENTS.key, key, strict=True)) | measured.values
            row["metric_version"] = measured.spec.metric.full_version
            if key in task.spot_check.keys and "unscored_reason" not in row:
                row["spot_check"] = task.spot_check.id
                row["tmtools_difference"] = difference_from_tmtools(measured)
            rows.append(row)
    return MEASUREMENTS.from_rows(rows)
