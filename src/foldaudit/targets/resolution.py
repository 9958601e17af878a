"""Turning each target of a study into gauges, or into the reason why it has none."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from foldaudit.metrics.gauge import Comparison, Gauge, UnmeasurableError
from foldaudit.metrics.segments import segment_rmsd
from foldaudit.structures.ligands import ligand_codes
from foldaudit.structures.regions import Region
from foldaudit.study.loading import Study
from foldaudit.study.schema import Rules, Settings, Target
from foldaudit.targets.further_gauges import further_gauges
from foldaudit.targets.references import Reference, References, UnresolvedError
from foldaudit.targets.regions import resolve_region
from foldaudit.wording import listed


@dataclass
class ResolvedTarget:
    """An unresolved target keeps the references that were found, and so keeps its models."""

    name: str
    target: Target
    references: dict[str, Reference] = field(default_factory=dict)
    gauges: dict[str, Gauge] = field(default_factory=dict)
    further: dict[tuple[str, str], Gauge] = field(default_factory=dict)  # by kind and name
    problem: str | None = None

    @property
    def sequence(self) -> str | None:
        sequences = (reference.chain.sequence for reference in self.references.values())
        return self.target.sequence or max(sequences, key=len, default=None)

    @property
    def site_holder(self) -> str | None:
        """The state whose ligand marks the site."""
        return next((name for kind, name in self.further if kind == "site"), None)


def resolve_targets(study: Study, references: References) -> list[ResolvedTarget]:
    """Resolve every target. A problem with one that the study itself spells out is an error."""
    targets = [
        _resolve(name, target, references, study.settings) for name, target in study.targets.items()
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


def _resolve(
    name: str, target: Target, references: References, settings: Settings
) -> ResolvedTarget:
    resolved = ResolvedTarget(name, target)
    for state, given in target.states.items():
        try:
            resolved.references[state] = references.find(given.structure)
        except UnresolvedError as error:
            resolved.problem = resolved.problem or f"state {state}: {error}"
    if resolved.problem is None:
        try:
            gauges = _gauges(target, resolved.references, settings)
            resolved.gauges, resolved.further = gauges, further_gauges(target, gauges)
        except UnresolvedError as error:
            resolved.problem = str(error)
            # A model can still be scored against its template, which needs no region.
            for state, reference in resolved.references.items():
                whole = resolve_region(None, reference.chain, settings.rules)
                resolved.further["template", state] = Gauge(
                    "template", reference.chain, whole, "tmtools"
                )
    return resolved


def _gauges(
    target: Target, references: dict[str, Reference], settings: Settings
) -> dict[str, Gauge]:
    rules = settings.rules
    gauges: dict[str, Gauge] = {}
    shared: Region | None = None  # the first state's, unless that is simply its whole chain
    for state, given in target.states.items():
        chain, text = references[state].chain, given.region or target.region
        try:
            region = shared if shared and not given.region else resolve_region(text, chain, rules)
            if text and not gauges:
                shared = region
            gauges[state] = Gauge(target.kind, chain, region, settings.tm_engine)
            if target.kind == "fold":
                _require_region(gauges[state], rules)
            else:
                _require_segment(gauges[state], gauges.values())
        except UnresolvedError as error:
            raise UnresolvedError(f"state {state} ({given.structure}): {error}") from error
    return gauges


def _require_region(gauge: Gauge, rules: Rules) -> None:
    held = len(gauge.placement.paired)
    if gauge.placement.coverage < rules.region_coverage or held < rules.region_residues:
        raise UnresolvedError(
            f"it holds {held} of the region's {len(gauge.region.positions)} residues; a fold "
            f"needs {rules.region_coverage:.0%} of them, and {rules.region_residues} at least"
        )


def _require_segment(gauge: Gauge, others: Iterable[Gauge]) -> None:
    """Every reference must have all of the measured atoms, to be measured against the others."""
    for other in others:
        try:
            segment_rmsd(Comparison(other, [gauge.reference]))
        except UnmeasurableError as error:
            raise UnresolvedError(f"{error}. Choose another region or structure") from error
