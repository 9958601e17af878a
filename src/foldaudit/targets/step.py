"""The `targets` step: store the study's targets, references and gauges."""

from typing import Any

import numpy as np

from foldaudit.fingerprints import fingerprint, package_version
from foldaudit.lake import tables
from foldaudit.lake.store import Lake
from foldaudit.lake.structure_index import StoredStructures
from foldaudit.lake.structures import StructureWriter
from foldaudit.session import Session
from foldaudit.structures.alignment import align
from foldaudit.study.loading import Study
from foldaudit.study.schema import Rules
from foldaudit.targets.references import References
from foldaudit.targets.regions import borrowed_numbering, describe_positions
from foldaudit.targets.resolution import ResolvedTarget, resolve_targets
from foldaudit.targets.stored_gauges import gauge_rows


def targets_inputs(study: Study, _lake: Lake) -> str:
    settings = study.settings
    described = repr(
        (study.targets, settings.references, settings.pdb, settings.rules, settings.tm_engine)
    )
    return fingerprint(described, package_version("foldaudit"))


def update_targets(session: Session) -> None:
    study, lake = session.study, session.lake
    references = References(study, lake, session.pdb_sources)
    targets = resolve_targets(study, references)
    writer = StructureWriter(lake.root)
    for structure in references.new_structures:
        writer.add(structure)
    written = writer.finish()
    parts, chains = StoredStructures(lake).admit(written) if written else ([], ())
    states = [
        _state_row(each, state, study.settings.rules)
        for each in targets
        for state in each.target.states
    ]
    lake.commit(
        written=parts,
        append={
            tables.CHAINS: chains,
            tables.REFERENCE_LEDGER: tables.REFERENCE_LEDGER.from_rows(references.new_rows),
        },
        replace={
            tables.TARGETS: tables.TARGETS.from_rows([_target_row(each) for each in targets]),
            tables.GAUGES: gauge_rows(targets),
            tables.REFERENCE_STATES: tables.REFERENCE_STATES.from_rows(states),
        },
        inputs={"targets": targets_inputs(study, lake)},
    )


def _target_row(resolved: ResolvedTarget) -> dict[str, Any]:
    sizes = (len(gauge.region.positions) for gauge in resolved.gauges.values())
    return (
        resolved.target.model_dump()
        | _in_own_sequence(resolved)
        | {
            "target": resolved.name,
            "region_length": min(sizes, default=None),
            "sequence": resolved.sequence,
            "unresolved_reason": resolved.problem,
        }
    )


def _in_own_sequence(resolved: ResolvedTarget) -> dict[str, Any]:
    """Carry the first state's region and residue numbers over to the target's sequence."""
    gauge, sequence = next(iter(resolved.gauges.values()), None), resolved.sequence
    if gauge is None or sequence is None:
        return {}
    pairs = align(gauge.region.anchor, sequence)
    inside = pairs.second[np.isin(pairs.first, gauge.region.positions)].tolist()
    bounds = {"region_start": inside[0], "region_stop": inside[-1] + 1} if inside else {}
    return bounds | {"numbering": borrowed_numbering(sequence, gauge.reference)}


def _state_row(resolved: ResolvedTarget, state: str, rules: Rules) -> dict[str, Any]:
    row: dict[str, Any] = resolved.target.states[state].model_dump() | {
        "target": resolved.name,
        "state": state,
        "state_number": list(resolved.target.states).index(state) + 1,
    }
    if reference := resolved.references.get(state):
        chain = reference.chain
        row |= {"path": reference.path, "structure_id": chain.structure.id, "chain": chain.name}
        row |= {"sequence": chain.sequence, "chain_trace_id": chain.trace_id}
        own = resolved.target.sequence or chain.sequence
        row["is_homolog"] = align(own, chain.sequence).identity < rules.match_identity
        row |= reference.header | {"released": row["released"] or reference.header["released"]}
    if gauge := resolved.gauges.get(state):
        row["gauge_id"] = gauge.id
        row["located_region"] = describe_positions(chain, gauge.placement.positions.tolist())
    return row
