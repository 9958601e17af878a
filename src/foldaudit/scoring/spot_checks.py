"""tmtools is the authority: each run has it score a sample of the kernel's new scores again."""

import math
import random
from dataclasses import dataclass, replace

from foldaudit.metrics.folds import fold_scores
from foldaudit.metrics.gauge import Comparison, Gauge
from foldaudit.metrics.measure import Measurement
from foldaudit.structures.model import Chain

# tmtools takes about 30 times as long, so this adds 3% to a large run.
_ONE_IN = 1000
_FEWEST, _MOST = 8, 200


@dataclass(frozen=True)
class SpotCheck:
    id: str
    keys: frozenset[tuple[str, ...]]  # of the measurements to check


def sample_rows(count: int, seed: str) -> list[int]:
    size = min(max(count // _ONE_IN, _FEWEST), _MOST, count)
    return random.Random(seed).sample(range(count), size)


def check_with_tmtools(gauge: Gauge, chain: Chain, measured: Measurement) -> Measurement:
    """Return `tmtools_difference`: the largest over a measurement's TM-scores."""
    authority = fold_scores(Comparison(replace(gauge, tm_engine="tmtools"), [chain]))
    # A score that the kernel failed to give is as far off as can be.
    differences = [
        abs(float(expected) - float(measured[name] or 0))
        for name, (expected,) in authority.items()
        if not math.isnan(expected)
    ]
    return {"tmtools_difference": max(differences, default=0.0)}
