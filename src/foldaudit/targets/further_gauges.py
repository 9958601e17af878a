"""What a target measures besides the distance to each state."""

from dataclasses import replace

from foldaudit.metrics.gauge import Gauge
from foldaudit.metrics.sites import find_site_ligand
from foldaudit.structures.model import MISSING
from foldaudit.structures.regions import Region
from foldaudit.study.region_text import parse_atom
from foldaudit.study.schema import Target
from foldaudit.targets.references import UnresolvedError
from foldaudit.targets.regions import find_position


def further_gauges(target: Target, by_state: dict[str, Gauge]) -> dict[tuple[str, str], Gauge]:
    """Return gauges by kind and name. They take no account of the TM-align engine."""
    states = {state: replace(gauge, tm_engine="tmtools") for state, gauge in by_state.items()}
    first_state, first = next(iter(states.items()))
    gauges = {
        ("template", state): replace(gauge, kind="template") for state, gauge in states.items()
    }
    gauges["flexibility", first_state] = replace(first, kind="flexibility")
    for name, ends in target.distances.items():
        try:
            gauges["distance", name] = _distance_gauge(first, ends)
        except UnresolvedError as error:
            raise UnresolvedError(f"distance '{name}', in state {first_state}: {error}") from error
    # By name, so that the order of the states can't matter where several hold the ligand.
    for state, gauge in sorted(states.items()) if target.ligand else ():
        residue = find_site_ligand(gauge.reference, gauge.placement.positions, target.ligand or "")
        if residue is not None:
            return gauges | {("site", state): replace(gauge, kind="site", details=(str(residue),))}
    return gauges


def _distance_gauge(first: Gauge, ends: tuple[str, str]) -> Gauge:
    chain = first.reference
    atoms = [(find_position(label, chain), name) for label, name in map(parse_atom, ends)]
    for position, name in atoms:
        if chain.find_atom(position, name) == MISSING:
            raise UnresolvedError(f"{chain.describe(position)} has no atom {name}")
    spans = tuple((position, position + 1) for position, _ in atoms)
    region = Region(chain.sequence, spans, chain.breaks)
    return replace(first, kind="distance", region=region, details=tuple(name for _, name in atoms))
