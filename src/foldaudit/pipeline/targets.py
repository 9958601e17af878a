"""The `targets` step: store the study's targets, references and specs."""

from typing import Any

import numpy as np

from foldaudit._base.fingerprints import fingerprint, package_version
from foldaudit.lake import tables
from foldaudit.lake.measurement_specs import spec_row
from foldaudit.lake.store import Lake
from foldaudit.lake.structure_index import StoredStructures
from foldaudit.lake.structures import StructureWriter
from foldaudit.metrics.registry import METRICS
from foldaudit.pipeline.context import RunContext
from foldaudit.sources.references import References
from foldaudit.structures.alignment import align
from foldaudit.structures.numbering import borrowed_numbering, describe_positions
from foldaudit.study.loading import Study
from foldaudit.study.regions import residues_needed
from foldaudit.study.resolution import ResolvedTarget, resolve_targets
from foldaudit.study.schema import Rules


def targets_inputs(study: Study, _lake: Lake) -> str:
    settings = study.settings
    described = repr(
        (study.targets, settings.references, settings.pdb, settings.rules, settings.tm_engine)
    )
    return fingerprint(
        described, package_version("foldaudit"), *(m.full_version for m in METRICS.values())
    )


def update_targets(context: RunContext) -> None:
    study, lake = context.study, context.lake
    references = References(study, lake, context.pdb_sources)
    targets = resolve_targets(study, references.find)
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
    specs = [spec_row(each.name, *spec) for each in targets for spec in each.specs]
    lake.commit(
        written=parts,
        append={
            tables.CHAINS: chains,
            tables.REFERENCE_LEDGER: tables.REFERENCE_LEDGER.from_rows(references.new_rows),
        },
        replace={
            tables.TARGETS: tables.TARGETS.from_rows([_target_row(each) for each in targets]),
            tables.MEASUREMENT_SPECS: tables.MEASUREMENT_SPECS.from_rows(specs),
            tables.REFERENCE_STATES: tables.REFERENCE_STATES.from_rows(states),
        },
        inputs={"targets": targets_inputs(study, lake)},
    )


def _target_row(resolved: ResolvedTarget) -> dict[str, Any]:
    sizes = (len(each.region.positions) for each in resolved.regions.values())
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
    first, sequence = next(iter(resolved.regions.values()), None), resolved.sequence
    if first is None or sequence is None:
        return {}
    pairs = align(first.region.anchor, sequence)
    inside = pairs.second[np.isin(pairs.first, first.region.positions)].tolist()
    bounds = {"region_start": inside[0], "region_stop": inside[-1] + 1} if inside else {}
    return bounds | {"numbering": borrowed_numbering(sequence, first.chain)}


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
    if located := resolved.regions.get(state):
        row["located_region"] = describe_positions(chain, located.placement.positions.tolist())
        row["n_region_needed"] = residues_needed(located.region, rules)
    return row
