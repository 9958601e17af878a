"""Measurement specs to rows, and back."""

from typing import Any

import msgspec
import polars as pl

from foldaudit.lake import format_1
from foldaudit.lake.store import Lake
from foldaudit.lake.structure_index import load_structures
from foldaudit.lake.tables import MEASUREMENT_SPECS, REFERENCE_STATES
from foldaudit.metrics.comparison import ReferenceRegion
from foldaudit.metrics.metric import MeasurementSpec, Scope
from foldaudit.metrics.registry import METRICS
from foldaudit.structures.model import Chain
from foldaudit.structures.regions import Region
from foldaudit.study.measurement_specs import NO_STATE


def spec_row(target: str, label: str, spec: MeasurementSpec) -> dict[str, Any]:
    row = {
        "target": target,
        "metric_name": spec.metric.name,
        "spec_label": label,
        "scope": spec.metric.scope.value,
        "spec_id": spec.id,
        "arguments": spec.arguments,
    }
    if reference := spec.reference:
        row["reference_id"], row["chain"] = reference.id, reference.chain.name
        row["structure_id"] = reference.chain.structure.id
        row["anchored_region"] = msgspec.json.encode(reference.region).decode()
    return row


def load_specs(lake: Lake, rows: pl.DataFrame) -> dict[str, MeasurementSpec]:
    """Return the specs of these rows of `measurement_specs`, by id."""
    references = _load_references(lake, rows)
    return {
        row["spec_id"]: MeasurementSpec(
            METRICS[row["metric_name"]],
            references.get(row["reference_id"]),
            tuple(row["arguments"]),
        )
        for row in rows.to_dicts()
    }


def load_state_regions(lake: Lake) -> dict[tuple[str, str], ReferenceRegion]:
    """Return each state's reference and region, by target and state.

    A state that has no structure is given the `numbering`, with the atoms of its conditions.
    """
    if not lake.parts(MEASUREMENT_SPECS):
        rows = format_1.state_specs(lake)
    else:
        specs = lake.read(MEASUREMENT_SPECS)
        states = lake.read(REFERENCE_STATES).filter(pl.col("structure").is_null())
        numberings = specs.filter(scope=Scope.SURROUNDINGS.value, spec_label=NO_STATE)
        borrowed = numberings.join(states.select("target", "state"), on="target")
        own = specs.filter(scope=Scope.STATES.value)
        rows = pl.concat([own, borrowed.with_columns(spec_label="state").drop("state")])
    references = _load_references(lake, rows)
    keys = rows["target", "spec_label", "reference_id"].rows()
    return {(target, state): references[reference_id] for target, state, reference_id in keys}


def _load_references(lake: Lake, rows: pl.DataFrame) -> dict[str, ReferenceRegion]:
    rows = rows.drop_nulls("reference_id")
    structures = {each.id: each for each in load_structures(lake, set(rows["structure_id"]))}
    return {
        row["reference_id"]: ReferenceRegion(
            Chain(structures[row["structure_id"]], row["chain"]),
            msgspec.json.decode(row["anchored_region"], type=Region),
        )
        for row in rows.unique("reference_id").to_dicts()
    }
