"""Pairing two constructs of one protein: with fusion partners, inserted domains or a permutation.

A local alignment pairs a native loop with the domain that replaced it, since one long gap costs
less than two. It also gives up what lies beyond a long insertion, or on the far side of a circular
permutation. Both are mended here, only for near-identical sequences, where the truth is plain.
"""

from itertools import pairwise

import numpy as np

from foldaudit._base.arrays import Indices
from foldaudit.structures.local_alignment import LOOSEST_EVALUE, align_locally, evalue

SHORTEST_DOMAIN = 40  # residues; rubredoxin, the smallest common fusion partner, has 54
# Identical residues in a row. Such anchors hold half of the pairs at about 80% identity.
_SHORTEST_ANCHOR = 6
_SHORTEST_PIECE = 10  # identical residues besides histidines, so that tags don't pair

Pairs = tuple[Indices, Indices]


def mended(first: str, second: str, pairs: Pairs) -> Pairs:
    """Return a local alignment's pairs without those made by chance, and with those it missed.

    They come in the order of `first`. For homologs they come back as they are.
    """
    # Less than a domain may be no more than a tag that two proteins share.
    core = _without_chance_pairs(first, second, pairs, SHORTEST_DOMAIN)
    return pairs if core is None else _with_leftovers(first, second, core)


def _with_leftovers(first: str, second: str, core: Pairs) -> Pairs:
    pieces = [core]
    heads = [range(side[0]) for side in core]
    tails = [range(core[0][-1] + 1, len(first)), range(core[1][-1] + 1, len(second))]
    # First what goes on in order, then what a permutation has moved to the other end.
    for ours, theirs in ((heads, heads), (tails, tails), (heads, tails), (tails, heads)):
        if piece := _pair_leftovers(first, ours[0], second, theirs[1]):
            pieces.append(piece)
            for side, ends in enumerate((ours, theirs)):
                rest, used = ends[side], piece[side]
                ends[side] = (
                    range(used.min()) if ends is heads else range(used.max() + 1, rest.stop)
                )
    in_first, in_second = map(np.concatenate, zip(*pieces, strict=True))
    order = np.argsort(in_first)
    return in_first[order], in_second[order]


def _pair_leftovers(first: str, in_first: range, second: str, in_second: range) -> Pairs | None:
    one, other = first[in_first.start : in_first.stop], second[in_second.start : in_second.stop]
    shorter, longer = sorted((one, other), key=len)
    words = (shorter[i : i + _SHORTEST_ANCHOR] for i in range(len(shorter) - _SHORTEST_ANCHOR + 1))
    if not any(word in longer for word in words):
        return None
    core = _without_chance_pairs(one, other, align_locally(one, other)[:2], _SHORTEST_ANCHOR)
    if core is None:
        return None
    ours, theirs = _with_leftovers(one, other, core)
    n_telling = sum(one[i] == other[j] != "H" for i, j in zip(ours, theirs, strict=True))
    if n_telling < min(_SHORTEST_PIECE, max(len(shorter) - 1, _SHORTEST_ANCHOR)):
        return None
    return ours + in_first.start, theirs + in_second.start


def _without_chance_pairs(first: str, second: str, pairs: Pairs, fewest: int) -> Pairs | None:
    """Unpair what lies opposite a foreign domain.

    Return None unless the two are one protein, with the `fewest` residues in anchors at least.
    """
    in_first, in_second = pairs
    is_same = _letters(first)[in_first] == _letters(second)[in_second]
    goes_on = (np.diff(in_first) == 1) & (np.diff(in_second) == 1) & (is_same[1:] == is_same[:-1])
    edges = [0, *(np.flatnonzero(~goes_on) + 1).tolist(), len(is_same)]
    anchors = [(a, b) for a, b in pairwise(edges) if b - a >= _SHORTEST_ANCHOR and is_same[a]]
    if sum(stop - start for start, stop in anchors) < max(fewest, len(is_same) / 2):
        return None
    # With a pair before both sequences and one after, their ends are like any other stretch.
    ours, theirs = np.r_[-1, in_first, len(first)], np.r_[-1, in_second, len(second)]
    is_kept, regained = np.ones(len(is_same), dtype=bool), []
    for (_, start), (stop, _) in pairwise([(0, 0), *anchors, (len(is_same), 0)]):
        spans = [range(side[start] + 1, side[stop + 1]) for side in (ours, theirs)]
        shorter, longer = sorted(map(len, spans))
        is_foreign = (
            start < stop
            and longer >= max(SHORTEST_DOMAIN, shorter + 1)
            and 2 * is_same[start:stop].sum() <= shorter
            and _is_by_chance(first, in_first[start:stop], second, in_second[start:stop], spans)
        )
        if is_foreign:
            is_kept[start:stop] = False
            regained += _flanks(first, second, spans, start > 0, stop < len(is_same))
    extra = np.array(regained, dtype=np.intp).reshape(-1, 2).T
    return np.sort(np.r_[in_first[is_kept], extra[0]]), np.sort(np.r_[in_second[is_kept], extra[1]])


def _is_by_chance(
    first: str, in_first: Indices, second: str, in_second: Indices, spans: list[range]
) -> bool:
    paired = first[in_first[0] : in_first[-1] + 1], second[in_second[0] : in_second[-1] + 1]
    n_cells = len(spans[0]) * len(spans[1])
    is_short = len(in_first) < _SHORTEST_ANCHOR
    return is_short or bool(evalue(align_locally(*paired).score, n_cells) > LOOSEST_EVALUE)


def _flanks(
    first: str, second: str, spans: list[range], has_left: bool, has_right: bool
) -> list[tuple[int, int]]:
    """Pair on from the anchors into a stretch, past a mutation, while most residues agree."""

    def agreeing(ours: range, theirs: range) -> list[tuple[int, int]]:
        pairs = list(zip(ours, theirs, strict=False))[: 2 * _SHORTEST_ANCHOR]
        gains = np.cumsum([0, *(1 if first[i] == second[j] else -1 for i, j in pairs)])
        return pairs[: int(gains.argmax())]

    left = agreeing(*spans) if has_left else []
    right = agreeing(*(span[len(left) :][::-1] for span in spans)) if has_right else []
    return left + right


def _letters(sequence: str) -> np.typing.NDArray[np.uint8]:
    return np.frombuffer(sequence.encode(), np.uint8)
