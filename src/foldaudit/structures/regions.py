"""A region of a protein, and finding it in any chain."""

from dataclasses import dataclass

import numpy as np

from foldaudit._base.arrays import Indices
from foldaudit.structures.alignment import align
from foldaudit.structures.model import Chain


@dataclass(frozen=True)
class Region:
    """Stretches of an anchor sequence, each as (first position, position after the last)."""

    anchor: str
    spans: tuple[tuple[int, int], ...]
    breaks: tuple[int, ...] = ()

    @property
    def positions(self) -> Indices:
        return np.concatenate([np.arange(*span) for span in self.spans])

    @property
    def sequence(self) -> str:
        return "".join(self.anchor[start:stop] for start, stop in self.spans)

    def locate(self, chain: Chain) -> "Placement":
        """Find the region in a chain, through the alignment of the chain with the anchor."""
        pairs = align(self.anchor, chain.sequence, self.breaks, chain.breaks)
        is_inside = np.zeros(len(chain.sequence), dtype=bool)
        for start, stop in self.spans:
            partners = pairs.second[(pairs.first >= start) & (pairs.first < stop)]
            if len(partners):
                is_inside[partners[0] : partners[-1] + 1] = True
        paired = pairs.second[np.isin(pairs.first, self.positions)]
        held = paired[chain.is_observed[paired]]
        return Placement(
            np.flatnonzero(is_inside & chain.is_observed), held, len(held) / len(self.positions)
        )


@dataclass(frozen=True)
class Placement:
    """Where a region lies in a chain. Only positions with a CA atom count."""

    positions: Indices  # from end to end of each stretch, insertions included
    paired: Indices  # those that pair with a residue of the region
    coverage: float  # the share of the region's residues that have such a partner
