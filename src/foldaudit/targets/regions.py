"""From a region as written to a region of a reference chain."""

from itertools import pairwise

import numpy as np

from foldaudit.structures.alignment import align
from foldaudit.structures.model import Chain
from foldaudit.structures.regions import Region
from foldaudit.study.region_text import Range, parse_region
from foldaudit.study.schema import Rules
from foldaudit.targets.references import UnresolvedError


def resolve_region(text: str | None, chain: Chain, rules: Rules) -> Region:
    """Anchor a region on a chain: by author numbers, by sequence, or else the whole chain."""
    if text is None:
        observed = np.flatnonzero(chain.is_observed).tolist()
        return Region(chain.sequence, ((observed[0], observed[-1] + 1),), chain.breaks)
    parsed = parse_region(text)
    if isinstance(parsed, str):
        return _by_sequence(parsed, chain, rules)
    spans = sorted({_span(each, chain) for each in parsed})
    if any(later[0] < earlier[1] for earlier, later in pairwise(spans)):
        raise UnresolvedError(f"the ranges of the region {text} overlap")
    return Region(chain.sequence, tuple(spans), chain.breaks)


def describe_positions(chain: Chain, positions: list[int]) -> str:
    """Write observed positions of a chain as ranges of author numbers, such as "67,71-75"."""
    labels = _labels(chain)
    runs = np.split(np.array(positions), np.flatnonzero(np.diff(positions) > 1) + 1)
    ends = (dict.fromkeys((labels[run[0]], labels[run[-1]])) for run in runs if len(run))
    return ",".join("-".join(pair) for pair in ends)


def borrowed_numbering(sequence: str, chain: Chain) -> list[str]:
    """Number a sequence as a chain is numbered, counting on where the chain has no residue."""
    pairs = align(sequence, chain.sequence, (), chain.breaks)
    partners = zip(pairs.first.tolist(), map(chain.residue, pairs.second.tolist()), strict=True)
    residues = {position: residue for position, residue in partners if residue}
    offset = next((residue.number - position for position, residue in residues.items()), 1)
    labels = []
    for position in range(len(sequence)):
        if residue := residues.get(position):
            offset = residue.number - position
        labels.append(residue.label if residue else str(position + offset))
    return labels


def _labels(chain: Chain) -> dict[int, str]:
    residues = {position: chain.residue(position) for position in range(len(chain.sequence))}
    return {position: residue.label.upper() for position, residue in residues.items() if residue}


def find_position(label: str, chain: Chain) -> int:
    """Return the position of the residue with this author number."""
    labels = _labels(chain)
    found = [position for position, own in labels.items() if own == label]
    if len(found) != 1:
        count, held = "more than one" if found else "no", describe_positions(chain, list(labels))
        raise UnresolvedError(f"it has {count} residue {label}. Its residues are {held}")
    return found[0]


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
    is_found = pairs.n_aligned >= max(1, rules.region_coverage * len(sequence))
    if not is_found or pairs.n_identical < rules.match_identity * n_known:
        raise UnresolvedError(
            f"it lacks the region's sequence: {pairs.n_aligned} of {len(sequence)} residues "
            f"align, at {pairs.identity:.0%} identity"
        )
    before, after = chain.sequence[: pairs.second[0]], chain.sequence[pairs.second[-1] + 1 :]
    return Region(before + sequence + after, ((len(before), len(before) + len(sequence)),))
