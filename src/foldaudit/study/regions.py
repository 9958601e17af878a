"""From a region as written to a region of a reference chain."""

from itertools import pairwise

import numpy as np

from foldaudit._base.arrays import Indices, runs_in
from foldaudit._base.errors import UnresolvedError
from foldaudit.structures.alignment import align
from foldaudit.structures.model import Chain
from foldaudit.structures.numbering import describe_positions, find_position
from foldaudit.structures.regions import Region
from foldaudit.study.region_text import Range, is_whole_chain, parse_region
from foldaudit.study.schema import Rules


def resolve_region(text: str | None, chain: Chain, rules: Rules) -> Region:
    """Anchor a region on a chain: by author numbers, by sequence, or else the whole chain."""
    if text is None or is_whole_chain(text):
        observed = np.flatnonzero(chain.is_observed).tolist()
        return Region(chain.sequence, ((observed[0], observed[-1] + 1),), chain.breaks)
    parsed = parse_region(text)
    if isinstance(parsed, str):
        return _by_sequence(parsed, chain, rules)
    spans = sorted({_span(each, chain) for each in parsed})
    if any(later[0] < earlier[1] for earlier, later in pairwise(spans)):
        raise UnresolvedError(f"the ranges of the region {text} overlap")
    return Region(chain.sequence, tuple(spans), chain.breaks)


def region_at(chain: Chain, positions: Indices) -> Region:
    """Return the region of these positions of a chain."""
    runs = runs_in(positions)
    return Region(chain.sequence, tuple((int(r[0]), int(r[-1]) + 1) for r in runs), chain.breaks)


def require_residues(region: Region, residues: str, chain: Chain, rules: Rules) -> None:
    """Refuse a region whose numbers lead to other residues than those that it should hold."""
    found = region.sequence
    n_alike = sum(a == b or "X" in (a, b) for a, b in zip(found, residues, strict=False))
    if len(found) == len(residues) and n_alike >= rules.match_identity * len(residues):
        return
    problem = f"its region holds {found}, and should hold {residues}: is it numbered otherwise?"
    if chain.sequence.count(residues) == 1:
        positions = chain.sequence.index(residues) + np.arange(len(residues))
        held = positions[chain.is_observed[positions]].tolist()
        problem += f" Those are its residues {describe_positions(chain, held)}"
    raise UnresolvedError(problem)


def residues_needed(region: Region, rules: Rules) -> int:
    """Return how many of a region's residues a chain must hold for its region scores to count."""
    covering = _fewest_for_share(len(region.positions), rules.region_coverage)
    return max(covering, rules.region_residues)


def _fewest_for_share(length: int, share: float) -> int:
    return next(count for count in range(1, length + 1) if count / length >= share)


def _span(numbers: Range, chain: Chain) -> tuple[int, int]:
    first, last = (find_position(end, chain) for end in numbers)
    if first > last:
        raise UnresolvedError(f"residue {numbers.first} comes after {numbers.last}. Swap them")
    return first, last + 1


def _by_sequence(sequence: str, chain: Chain, rules: Rules) -> Region:
    """Splice the whole region into the chain's sequence, which may lack some of it."""
    if (start := chain.sequence.find(sequence)) >= 0:
        return Region(chain.sequence, ((start, start + len(sequence)),), chain.breaks)
    pairs = align(sequence, chain.sequence, (), chain.breaks)
    # An X in a published sequence is a modified residue, which the chain holds as its parent.
    n_known = sum(sequence[position] != "X" for position in pairs.first)
    is_found = pairs.n_aligned >= _fewest_for_share(len(sequence), rules.region_coverage)
    if not is_found or pairs.n_identical < rules.match_identity * n_known:
        raise UnresolvedError(
            f"it lacks the region's sequence: {pairs.n_aligned} of {len(sequence)} residues "
            f"align, at {pairs.identity:.0%} identity"
        )
    before, after = chain.sequence[: pairs.second.min()], chain.sequence[pairs.second.max() + 1 :]
    return Region(before + sequence + after, ((len(before), len(before) + len(sequence)),))
