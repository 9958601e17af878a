"""How far apart a target's references are."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

import numpy as np

from foldaudit._base.arrays import Floats
from foldaudit.metrics.comparison import Comparison, ReferenceRegion
from foldaudit.metrics.folds import backbone_rmsds, region_tm_score
from foldaudit.metrics.metric import Values
from foldaudit.metrics.motions import SAME_FOLD
from foldaudit.metrics.segments import loop_rmsd
from foldaudit.metrics.tm_scores import engine_for_one_pair


@dataclass(frozen=True, eq=False)
class Separation:
    """Each value is that of the nearest two references, in the nearer of the two directions."""

    regions: Mapping[str, ReferenceRegion]
    is_region_given: bool  # by the user, and not derived
    segment_rmsd: Callable[[Comparison], Values] = loop_rmsd

    @property
    def has_pairs(self) -> bool:
        return len(self.regions) > 1

    @cached_property
    def tm_region(self) -> float:
        return float(np.max(self._region_scores))

    @property
    def most_alike(self) -> tuple[str, str]:
        """The two states that `tm_region` is of."""
        return list(permutations(self.regions, 2))[int(np.argmax(self._region_scores))]

    @property
    def has_mixed_folds(self) -> bool:
        """Whether some two are one fold, and some two are not."""
        scores = dict(zip(permutations(self.regions, 2), self._region_scores, strict=True))
        least = min(float(np.max([scores[a, b], scores[b, a]])) for a, b in scores)
        return least < SAME_FOLD <= self.tm_region

    @cached_property
    def rmsd_chain(self) -> float:
        return self._least(backbone_rmsds, "rmsd_chain")

    @cached_property
    def rmsd_region(self) -> float:
        return self._least(backbone_rmsds, "rmsd_region")

    @cached_property
    def rmsd_segment(self) -> float:
        """Raises UnmeasurableError if a reference lacks some of the region."""
        return self._least(self.segment_rmsd, "rmsd_segment")

    def _least(self, function: Callable[[Comparison], Values], column: str) -> float:
        return float(np.min([function(each)[column] for each in self._comparisons]))

    @cached_property
    def _region_scores(self) -> list[Floats]:
        return [
            region_tm_score(each, engine_for_one_pair(len(each.placement.positions)))
            for each in self._comparisons
        ]

    @cached_property
    def _comparisons(self) -> list[Comparison]:
        return [Comparison([a.chain], b) for a, b in permutations(self.regions.values(), 2)]
