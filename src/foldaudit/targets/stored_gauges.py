"""Gauges to rows, and back."""

from collections.abc import Collection

import msgspec
import pyarrow as pa

from foldaudit.lake.store import Lake
from foldaudit.lake.structure_index import load_structures
from foldaudit.lake.tables import GAUGES
from foldaudit.metrics.gauge import Gauge
from foldaudit.structures.model import Chain
from foldaudit.structures.regions import Region
from foldaudit.targets.resolution import ResolvedTarget


def gauge_rows(targets: list[ResolvedTarget]) -> pa.Table:
    return GAUGES.from_rows(
        [
            {"target": target.name, "kind": gauge.kind, "gauge_name": name, "gauge_id": gauge.id}
            | {"structure_id": gauge.reference.structure.id, "chain": gauge.reference.name}
            | {"anchored_region": msgspec.json.encode(gauge.region).decode()}
            | {"tm_engine": gauge.tm_engine, "details": gauge.details}
            for target in targets
            for name, gauge in (
                *target.gauges.items(),
                *((n, g) for (_, n), g in target.further.items()),
            )
        ]
    )


def load_gauges(lake: Lake, ids: Collection[str]) -> dict[str, Gauge]:
    rows = [row for row in lake.read(GAUGES).to_dicts() if row["gauge_id"] in ids]
    structures = {s.id: s for s in load_structures(lake, {row["structure_id"] for row in rows})}
    return {
        row["gauge_id"]: Gauge(
            row["kind"],
            Chain(structures[row["structure_id"]], row["chain"]),
            msgspec.json.decode(row["anchored_region"], type=Region),
            row["tm_engine"],
            tuple(row["details"]),
        )
        for row in rows
    }
