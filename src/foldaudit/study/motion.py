"""A target's motion: its kind, its region in each reference, and the rule that judges it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from foldaudit._base.errors import UnresolvedError
from foldaudit.metrics.classification import (
    Change,
    Stretch,
    find_change,
    kind_of_region,
    with_surroundings,
)
from foldaudit.metrics.comparison import Comparison, ReferenceRegion, UnmeasurableError
from foldaudit.metrics.kinds import DOMAIN, FEATURES, KINDS, Kind
from foldaudit.metrics.separation import Separation
from foldaudit.metrics.state_rules import Border, IndistinctError
from foldaudit.structures.model import Chain
from foldaudit.structures.numbering import describe_positions
from foldaudit.structures.regions import Region
from foldaudit.study.region_text import is_whole_chain
from foldaudit.study.regions import region_at, require_residues, residues_needed, resolve_region
from foldaudit.study.schema import Rules, Target


@dataclass(frozen=True)
class TargetMotion:
    kind: Kind
    regions: dict[str, ReferenceRegion]  # by state, for those that have a structure
    border: Border
    is_derived: bool
    description: str | None  # what moves, in words


def resolve_motion(
    target: Target, chains: dict[str, Chain], numbering: Chain, rules: Rules
) -> TargetMotion:
    """Derive whatever the study leaves out, and choose the rule. Raises UnresolvedError.

    Parameters
    ----------
    chains
        The reference of each state that has one.
    numbering
        The chain that the target's residue numbers refer to.
    """
    given = FEATURES if target.conditions else KINDS.get(target.kind or "")
    change = None
    if not target.has_region and not target.conditions and len(chains) > 1:
        change = find_change(list(chains.values()), given)
    if change:
        region = region_at(next(iter(chains.values())), change.region.positions)
        regions = {state: ReferenceRegion(chain, region) for state, chain in chains.items()}
    else:
        regions = _given_regions(target, chains, numbering, rules)
    separation = Separation(regions, target.has_region)
    derived = change.kind if change else DOMAIN
    kind = given or with_surroundings(
        kind_of_region(separation) if target.has_region else derived,
        next(iter(regions.values())).region,
    )
    if kind.is_site and not change and not target.has_region and separation.has_pairs:
        raise IndistinctError("no rule can tell its references apart: nothing moves")
    for state, reference in regions.items():
        with _in_state(target, state):
            _require_region(kind, reference, regions, rules)
    if kind.segment_metric:
        separation = replace(separation, segment_rmsd=kind.segment_metric.function)
    judged_as, border = _choose_rule(kind, separation, rules)
    if judged_as is DOMAIN and given is not DOMAIN:
        _refuse_mixed_folds(separation, border)
    is_derived = not given or (not target.has_region and not target.conditions)
    description = _describe(judged_as, separation, change, numbering, target)
    if description and border.metric != "rmsd_chain" and separation.has_pairs:
        description += f" The whole chains differ by {separation.rmsd_chain:.1f} Å."
    return TargetMotion(judged_as, regions, border, is_derived, description)


def numbered(region: Region, numbering: Chain) -> str:
    """Write a region in the residue numbers of a chain."""
    return describe_positions(numbering, region.locate(numbering).positions.tolist())


def _given_regions(
    target: Target, chains: dict[str, Chain], numbering: Chain, rules: Rules
) -> dict[str, ReferenceRegion]:
    """A state has its own region, or else the first state's, or else the target's."""
    regions: dict[str, Region] = {}
    for state, chain in chains.items():
        if text := target.states[state].region:
            with _in_state(target, state):
                regions[state] = resolve_region(text, chain, rules)
    first = next(iter(chains), "")
    shared = regions.get(first) or (None if target.region else next(iter(regions.values()), None))
    anchor = chains[first] if first in regions else numbering
    with _in_state(target, None if target.numbering and first not in regions else first):
        if shared is None and target.region and not is_whole_chain(target.region):
            shared = resolve_region(target.region, numbering, rules)
        if shared and target.residues:
            require_residues(shared, target.residues, anchor, rules)
    return {
        state: ReferenceRegion(
            chain, regions.get(state) or shared or resolve_region(None, chain, rules)
        )
        for state, chain in chains.items()
    }


@contextmanager
def _in_state(target: Target, state: str | None) -> Iterator[None]:
    """Say which structure a problem is in; None stands for the `numbering`."""
    try:
        yield
    except UnresolvedError as error:
        if state is None:
            raise UnresolvedError(f"numbering ({target.numbering}): {error}") from error
        raise UnresolvedError(
            f"state {state} ({target.states[state].structure}): {error}"
        ) from error


def _require_region(
    kind: Kind, reference: ReferenceRegion, every: dict[str, ReferenceRegion], rules: Rules
) -> None:
    """Refuse a reference that could not be scored against itself and those before it."""
    held, length = len(reference.placement.paired), len(reference.region.positions)
    if kind.segment_metric is None:
        if held < residues_needed(reference.region, rules):
            raise UnresolvedError(
                f"it holds {held} of the region's {length} residues; a {kind.name} needs "
                f"{rules.region_coverage:.0%} of them, and {rules.region_residues} at least"
            )
        return
    others = list(every.values())
    try:
        for other in others[: others.index(reference) + 1]:
            kind.segment_metric.function(Comparison([reference.chain], other))
    except UnmeasurableError as error:
        raise UnresolvedError(f"{error}. Choose another region or structure") from error


def _choose_rule(kind: Kind, separation: Separation, rules: Rules) -> tuple[Kind, Border]:
    try:
        return kind, kind.rule.border(separation, rules.model_dump())
    except UnmeasurableError as error:
        raise UnresolvedError(f"its references can't be compared: {error}") from error
    except IndistinctError as error:
        if kind.otherwise is None:
            raise
        other, border = _choose_rule(kind.otherwise, separation, rules)
        reason = f"It is judged as a {other.name} and not a {kind.name}: {error}. {border.reason}"
        return other, border._replace(reason=reason)


def _refuse_mixed_folds(separation: Separation, border: Border) -> None:
    """Two states of one fold would make their small RMSD the radius of another fold's too."""
    if len(separation.regions) > 2 and separation.has_mixed_folds:
        raise IndistinctError(
            f"{' and '.join(sorted(separation.most_alike))} are one fold, and other states are "
            'not. Keep one of the two. With kind = "domain", each state would reach '
            f"{border.threshold:.2f} Å from its reference"
        )


def _describe(
    kind: Kind, separation: Separation, change: Change | None, numbering: Chain, target: Target
) -> str | None:
    if target.conditions:
        states = (
            f"{name} has "
            + " and ".join(f"{feature} {text}" for feature, text in state.where.items())
            for name, state in target.states.items()
        )
        return f"State {'; '.join(states)}."
    if not separation.has_pairs:
        return None
    first = next(iter(separation.regions.values()))

    def moved(stretch: Stretch) -> str:
        return numbered(region_at(first.chain, stretch.positions), numbering)

    if change is None and kind.is_site:
        size = f"{separation.rmsd_segment:.1f} Å RMSD"
        return f"Residues {numbered(first.region, numbering)} {kind.verb}, by {size}."
    if change is None:
        apart = f"{separation.rmsd_region:.1f} Å" if len(first.region.positions) > 2 else None
        fitted = f", and differ by {apart} when fitted on themselves" if apart else ""
        return f"Residues {numbered(first.region, numbering)} {kind.verb}{fitted}."
    others = ", ".join(f"{moved(each)} by {each.shift:.1f} Å" for each in change.other_loops)
    also = f" Also moving, and not judged: {others}." if others else ""
    verb = change.kind.verb
    return f"Residues {moved(change.region)} {verb}, by {change.region.shift:.1f} Å.{also}"
