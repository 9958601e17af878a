"""Resolving each target of a study: its references, regions and specs, or why it has none."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from foldaudit._base.errors import UnresolvedError
from foldaudit._base.wording import listed
from foldaudit.metrics.comparison import Comparison, ReferenceRegion, UnmeasurableError
from foldaudit.metrics.kinds import KINDS, Kind
from foldaudit.metrics.metric import Scope
from foldaudit.structures.ligands import ligand_codes
from foldaudit.structures.model import Chain
from foldaudit.structures.regions import Region
from foldaudit.study.loading import Study
from foldaudit.study.measurement_specs import LabelledSpec, target_specs
from foldaudit.study.regions import residues_needed, resolve_region
from foldaudit.study.schema import Rules, Settings, Target


@dataclass(frozen=True)
class Reference:
    """The chain that a state's `structure` stands for."""

    path: str
    chain: Chain
    header: dict[str, Any]  # pdb_id, experiment, deposited, released


FindReference = Callable[[str], Reference]  # raises UnresolvedError


@dataclass
class ResolvedTarget:
    """An unresolved target keeps the references that were found, and so keeps its models."""

    name: str
    target: Target
    references: dict[str, Reference] = field(default_factory=dict)
    regions: dict[str, ReferenceRegion] = field(default_factory=dict)
    specs: list[LabelledSpec] = field(default_factory=list)
    problem: str | None = None

    @property
    def sequence(self) -> str | None:
        sequences = (reference.chain.sequence for reference in self.references.values())
        return self.target.sequence or max(sequences, key=len, default=None)

    @property
    def site_holder(self) -> str | None:
        """The state whose ligand marks the site."""
        return next((state for state, spec in self.specs if spec.metric.scope == Scope.SITE), None)


def resolve_targets(study: Study, find: FindReference) -> list[ResolvedTarget]:
    """Resolve every target. A problem with one that the study itself spells out is an error."""
    targets = [
        _resolve(name, target, find, study.settings) for name, target in study.targets.items()
    ]
    for each in targets:
        if each.name in study.settings.targets and (problem := each.problem or _lost_ligand(each)):
            raise study.error(f"target '{each.name}': {problem}")
    return targets


def _lost_ligand(resolved: ResolvedTarget) -> str | None:
    if not resolved.target.ligand or resolved.site_holder:
        return None
    topologies = (each.chain.structure.topology for each in resolved.references.values())
    codes = sorted({code for topology in topologies for code in ligand_codes(topology)})
    held = f"Their files hold {listed(codes)}" if codes else "Their files hold no ligand"
    return f"the ligand {resolved.target.ligand} touches the chain of no state. {held}"


def _resolve(name: str, target: Target, find: FindReference, settings: Settings) -> ResolvedTarget:
    resolved = ResolvedTarget(name, target)
    for state, given in target.states.items():
        try:
            resolved.references[state] = find(given.structure)
        except UnresolvedError as error:
            resolved.problem = resolved.problem or f"state {state}: {error}"
    if resolved.problem is None:
        try:
            regions = _state_regions(target, resolved.references, settings.rules)
            resolved.specs = target_specs(target, regions, settings.tm_engine)
            resolved.regions = regions
        except UnresolvedError as error:
            resolved.problem = str(error)
            # A model can still be scored against its template, which needs no region.
            whole = {
                state: ReferenceRegion(each.chain, resolve_region(None, each.chain, settings.rules))
                for state, each in resolved.references.items()
            }
            resolved.specs = target_specs(target, whole, settings.tm_engine, (Scope.TEMPLATES,))
    return resolved


def _state_regions(
    target: Target, references: dict[str, Reference], rules: Rules
) -> dict[str, ReferenceRegion]:
    regions: dict[str, ReferenceRegion] = {}
    shared: Region | None = None  # the first state's, unless that is simply its whole chain
    for state, given in target.states.items():
        chain, text = references[state].chain, given.region or target.region
        try:
            region = shared if shared and not given.region else resolve_region(text, chain, rules)
            if text and not regions:
                shared = region
            regions[state] = ReferenceRegion(chain, region)
            _require_region(KINDS[target.kind], regions[state], regions.values(), rules)
        except UnresolvedError as error:
            raise UnresolvedError(f"state {state} ({given.structure}): {error}") from error
    return regions


def _require_region(
    kind: Kind, reference: ReferenceRegion, others: Iterable[ReferenceRegion], rules: Rules
) -> None:
    """Refuse a reference that could not be scored against the others."""
    held, needed = len(reference.placement.paired), residues_needed(reference.region, rules)
    if not kind.is_site and held < needed:
        raise UnresolvedError(
            f"it holds {held} of the region's {len(reference.region.positions)} residues; a "
            f"{kind.name} needs {rules.region_coverage:.0%} of them, and {rules.region_residues} "
            "at least"
        )
    try:
        for other in others:
            for metric in kind.own_metrics:
                metric.function(Comparison(other, [reference.chain]))
    except UnmeasurableError as error:
        raise UnresolvedError(f"{error}. Choose another region or structure") from error
