"""What a target's chains are measured by: a spec for each metric and reference."""

from collections.abc import Iterator
from typing import NamedTuple

from foldaudit._base.errors import UnresolvedError
from foldaudit.metrics.comparison import ReferenceRegion
from foldaudit.metrics.kinds import KINDS
from foldaudit.metrics.metric import MeasurementSpec, Scope
from foldaudit.metrics.sites import find_site_ligand
from foldaudit.metrics.tm_scores import Engine
from foldaudit.structures.model import MISSING, Chain
from foldaudit.structures.numbering import find_position
from foldaudit.structures.regions import Region
from foldaudit.study.region_text import parse_atom
from foldaudit.study.schema import Target


class LabelledSpec(NamedTuple):
    label: str  # the state that it is of, or the name of its distance
    spec: MeasurementSpec


class _Subject(NamedTuple):
    """What the metrics of a scope are applied to."""

    label: str
    reference: ReferenceRegion
    arguments: tuple[str, ...] = ()


def target_specs(
    target: Target,
    regions: dict[str, ReferenceRegion],
    engine: Engine,
    scopes: tuple[Scope, ...] = tuple(Scope),
) -> list[LabelledSpec]:
    """Return the specs of a target, given each state's region. Raises UnresolvedError."""
    return [
        LabelledSpec(
            label,
            MeasurementSpec(metric, reference, (engine,) if metric.runs_tm_align else arguments),
        )
        for scope in scopes
        for label, reference, arguments in _SUBJECTS[scope](target, regions)
        for metric in KINDS[target.kind].metrics(scope)
    ]


def _each_state(_: Target, regions: dict[str, ReferenceRegion]) -> Iterator[_Subject]:
    yield from (_Subject(*each) for each in regions.items())


def _first_state(_: Target, regions: dict[str, ReferenceRegion]) -> Iterator[_Subject]:
    yield _Subject(*next(iter(regions.items())))


def _site(target: Target, regions: dict[str, ReferenceRegion]) -> Iterator[_Subject]:
    if target.ligand is None:
        return
    # By name, so that the order of the states can't matter where several hold the ligand.
    for state, reference in sorted(regions.items()):
        residue = find_site_ligand(reference.chain, reference.placement.positions, target.ligand)
        if residue is not None:
            yield _Subject(state, reference, (str(residue),))
            return


def _distances(target: Target, regions: dict[str, ReferenceRegion]) -> Iterator[_Subject]:
    state, first = next(iter(regions.items()))
    for name, ends in target.distances.items():
        try:
            yield _Subject(name, *_named_atoms(first.chain, ends))
        except UnresolvedError as error:
            raise UnresolvedError(f"distance '{name}', in state {state}: {error}") from error


def _named_atoms(chain: Chain, texts: tuple[str, ...]) -> tuple[ReferenceRegion, tuple[str, ...]]:
    """Return a region with a span for each atom's residue, and the atoms' names."""
    atoms = [(find_position(label, chain), name) for label, name in map(parse_atom, texts)]
    for position, name in atoms:
        if chain.find_atom(position, name) == MISSING:
            raise UnresolvedError(f"{chain.describe(position)} has no atom {name}")
    spans = tuple((position, position + 1) for position, _ in atoms)
    region = Region(chain.sequence, spans, chain.breaks)
    return ReferenceRegion(chain, region), tuple(name for _, name in atoms)


_SUBJECTS = {
    Scope.STATES: _each_state,
    Scope.TEMPLATES: _each_state,
    Scope.EXPERIMENTS: _first_state,
    Scope.SITE: _site,
    Scope.DISTANCES: _distances,
}
