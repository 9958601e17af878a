"""The kind of motion between references, where the study doesn't say it."""

from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from foldaudit._base.arrays import Indices
from foldaudit.metrics.comparison import Comparison, ReferenceRegion, UnmeasurableError
from foldaudit.metrics.kinds import DOMAIN, FOLD, LOOP, SIDE_CHAIN, Kind
from foldaudit.metrics.motions import FEWEST_COMPARED, FEWEST_REFOLDED, SAME_FOLD, Difference
from foldaudit.metrics.registry import SURROUNDINGS
from foldaudit.metrics.rigid_bodies import TracePair
from foldaudit.metrics.separation import Separation
from foldaudit.metrics.state_rules import IndistinctError
from foldaudit.structures.alignment import LOOSEST_EVALUE
from foldaudit.structures.model import Chain
from foldaudit.structures.regions import Region

_LARGEST_FIRST = (FOLD, DOMAIN, LOOP)
_LONGEST_SIDE_CHAIN_SPAN = 2  # residues
_LONGEST_LOOP = 25
_LONGEST_REFOLDING_LOOP = 30
_REFOLDED_ANGSTROMS = 2.0
_NOTABLE_LOOP_ANGSTROMS, _NOTABLE_LOOP_RESIDUES = 2.5, 3


class Stretch(NamedTuple):
    """Positions in the first chain, and their CA RMSD in Å once the rigid core is superposed."""

    positions: Indices
    shift: float


class Change(NamedTuple):
    kind: Kind
    region: Stretch
    other_loops: list[Stretch]  # that move too, and are not judged


def find_change(chains: list[Chain], kind: Kind | None = None) -> Change | None:
    """Return the largest change between any two chains: a refolding, a hinge, or else a loop.

    With a `kind`, look only for that. Raises IndistinctError if the chains share too little.
    """
    positions, differences = _differences(chains)
    for candidate in (kind,) if kind else _LARGEST_FIRST:
        find = candidate.find_region
        found = [(segment, each) for each in differences if find and (segment := find(each))]
        if found:
            segment, difference = max(found, key=lambda pair: pair[0].extent)
            loops = difference.moving_loops()[1:] if candidate.is_site else []
            notable = [
                Stretch(positions[loop.residues], loop.shift)
                for loop in loops
                if loop.shift >= _NOTABLE_LOOP_ANGSTROMS
                and len(loop.residues) >= _NOTABLE_LOOP_RESIDUES
            ]
            return Change(candidate, Stretch(positions[segment.residues], segment.shift), notable)
    return None


def kind_of_region(separation: Separation) -> Kind:
    """Return the kind of a region that the user gave."""
    if not separation.has_pairs:
        return DOMAIN
    region = next(iter(separation.regions.values())).region
    length = len(region.positions)
    if all(stop - start <= _LONGEST_SIDE_CHAIN_SPAN for start, stop in region.spans):
        return SIDE_CHAIN
    if length < FEWEST_REFOLDED:
        return LOOP
    if separation.rmsd_region >= _REFOLDED_ANGSTROMS and separation.tm_region < SAME_FOLD:
        return FOLD
    chains = [each.chain for each in separation.regions.values()]
    with suppress(UnmeasurableError):
        if length <= _LONGEST_LOOP and separation.rmsd_segment and not find_change(chains, DOMAIN):
            return LOOP
    return DOMAIN


def with_surroundings(kind: Kind, region: Region) -> Kind:
    """A short stretch that refolds may be a loop, so the protein around it must be folded too."""
    if kind is FOLD and len(region.positions) <= _LONGEST_REFOLDING_LOOP:
        return replace(kind, own_metrics=(SURROUNDINGS,))
    return kind


def _differences(chains: list[Chain]) -> tuple[Indices, list[Difference]]:
    """Compare every two chains at the positions of the first that all of them hold."""
    first = ReferenceRegion(chains[0], Region(chains[0].sequence, ((0, len(chains[0].sequence)),)))
    traces = np.full((len(chains), len(first.chain.sequence), 3), np.nan)
    for trace, chain in zip(traces, chains, strict=True):
        theirs, ours = _sure_pairs(Comparison([chain], first))
        trace[theirs] = chain.structure.xyz[chain.ca_atoms[ours]]
    positions = np.flatnonzero(~np.isnan(traces).any(axis=(0, 2)))
    if len(positions) < FEWEST_COMPARED:
        raise IndistinctError(
            f"its references share only {len(positions)} residues, too few to find what moves. "
            "Are they the same protein? If so, give a `region`"
        )
    pairs = combinations(traces[:, positions], 2)
    return positions, [Difference(TracePair(*pair), positions) for pair in pairs]


def _sure_pairs(comparison: Comparison) -> tuple[Indices, Indices]:
    """Return the shared positions, less unlike residues beside a gap: those may be mispaired."""
    if comparison.pairs.evalue > LOOSEST_EVALUE:
        raise IndistinctError("its references' sequences are unrelated. Are they the same protein?")
    theirs, ours = comparison.shared_positions
    reference, chain = comparison.reference.chain, comparison.chain
    is_alike = np.array(list(reference.sequence))[theirs] == np.array(list(chain.sequence))[ours]
    gaps = np.flatnonzero((np.diff(theirs) != 1) | (np.diff(ours) != 1)) + 1
    is_sure = np.concatenate(
        [
            np.logical_or.accumulate(block) & np.logical_or.accumulate(block[::-1])[::-1]
            for block in np.split(is_alike, gaps)
        ]
    )
    return theirs[is_sure], ours[is_sure]
