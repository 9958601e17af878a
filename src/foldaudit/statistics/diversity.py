"""The distance between the most closed and the most open model of each group."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from foldaudit.lake.store import Lake
from foldaudit.lake.structure_index import load_structures
from foldaudit.lake.tables import MODEL_PAIRS
from foldaudit.metrics.gauge import Comparison, UnmeasurableError
from foldaudit.metrics.segments import segment_rmsd
from foldaudit.targets.stored_gauges import load_gauges
from foldaudit.warehouse.connection import Connection, records


def measure_model_pairs(connection: Connection, lake: Lake) -> list[dict[str, Any]]:
    """Return the rows of `stored.model_pairs`: one model of each pair serves as the reference."""
    query = f"""
        select distinct {", ".join(f"pairs.{name}" for name in MODEL_PAIRS.key)}, gauge_id
        from extreme_models as pairs
        inner join stored.reference_states as states
            on pairs.target = states.target and pairs.state_a = states.state
    """
    has_pockets = records(connection, "from stored.targets where kind != 'fold' limit 1")
    pairs = records(connection, query) if has_pockets else []
    gauges = load_gauges(lake, {pair["gauge_id"] for pair in pairs})
    ids = {pair[f"structure_{side}"] for pair in pairs for side in "ab"}
    chains = {structure.id: structure.chains for structure in load_structures(lake, ids)}
    for pair in pairs:
        first, second = (chains[pair[f"structure_{side}"]][pair[f"chain_{side}"]] for side in "ab")
        with suppress(UnmeasurableError):
            comparison = Comparison(replace(gauges[pair["gauge_id"]], reference=first), [second])
            (pair["rmsd_segment"],) = segment_rmsd(comparison)
    return pairs
