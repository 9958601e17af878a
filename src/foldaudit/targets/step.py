"""The `targets` step: store the study's targets and references, and load them as gauges."""

from typing import Any

import msgspec

from foldaudit.fingerprints import fingerprint, package_version
from foldaudit.lake import tables
from foldaudit.lake.store import Lake
from foldaudit.lake.structure_index import StoredStructures, load_structures
from foldaudit.lake.structures import StructureWriter
from foldaudit.metrics.gauge import Gauge
from foldaudit.session import Session
from foldaudit.structures.model import Chain
from foldaudit.structures.regions import Region
from foldaudit.study.loading import Study
from foldaudit.targets.references import References
from foldaudit.targets.regions import describe_positions
from foldaudit.targets.resolution import ResolvedTarget, resolve_targets


def targets_inputs(study: Study, _lake: Lake) -> str:
    settings = study.settings
    described = repr((study.targets, settings.references, settings.rules, settings.tm_engine))
    return fingerprint(described, package_version("foldaudit"))


def update_targets(session: Session) -> None:
    study, lake = session.study, session.lake
    references = References(study, lake)
    targets = resolve_targets(study, references)
    writer = StructureWriter(lake.root)
    for structure in references.new_structures:
        writer.add(structure)
    written = writer.finish()
    parts, chains = StoredStructures(lake).admit(written) if written else ([], ())
    states = [_state_row(each, state) for each in targets for state in each.target.states]
    lake.commit(
        written=parts,
        append={
            tables.CHAINS: chains,
            tables.REFERENCE_LEDGER: tables.REFERENCE_LEDGER.from_rows(references.new_rows),
        },
        replace={
            tables.TARGETS: tables.TARGETS.from_rows([_target_row(each) for each in targets]),
            tables.REFERENCE_STATES: tables.REFERENCE_STATES.from_rows(states),
        },
        inputs={"targets": targets_inputs(study, lake)},
    )


def load_gauges(lake: Lake, ids: set[str]) -> dict[str, Gauge]:
    """Rebuild gauges from the lake, by id."""
    kinds = lake.read(tables.TARGETS, ["target", "kind"])
    states = lake.read(tables.REFERENCE_STATES).join(kinds, on="target").to_dicts()
    wanted = [state for state in states if state["gauge_id"] in ids]
    structures = {s.id: s for s in load_structures(lake, {row["structure_id"] for row in wanted})}
    return {
        row["gauge_id"]: Gauge(
            row["kind"],
            Chain(structures[row["structure_id"]], row["chain"]),
            msgspec.json.decode(row["anchored_region"], type=Region),
            row["tm_engine"],
        )
        for row in wanted
    }


def _target_row(resolved: ResolvedTarget) -> dict[str, Any]:
    sizes = (len(gauge.region.positions) for gauge in resolved.gauges.values())
    return resolved.target.model_dump() | {
        "target": resolved.name,
        "region_length": min(sizes, default=None),
        "sequence": resolved.sequence,
        "unresolved_reason": resolved.problem,
    }


def _state_row(resolved: ResolvedTarget, state: str) -> dict[str, Any]:
    row: dict[str, Any] = resolved.target.states[state].model_dump() | {
        "target": resolved.name,
        "state": state,
        "state_number": list(resolved.target.states).index(state) + 1,
    }
    if reference := resolved.references.get(state):
        chain = reference.chain
        row |= {"path": reference.path, "structure_id": chain.structure.id, "chain": chain.name}
        row |= {"sequence": chain.sequence, "chain_trace_id": chain.trace_id}
    if gauge := resolved.gauges.get(state):
        row |= {"gauge_id": gauge.id, "tm_engine": gauge.tm_engine}
        row["anchored_region"] = msgspec.json.encode(gauge.region).decode()
        row["located_region"] = describe_positions(chain, gauge.placement.positions.tolist())
    return row
