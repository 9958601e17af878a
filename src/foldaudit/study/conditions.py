"""A state's `where`: conditions on named distances and dihedrals, as users write them."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from foldaudit.metrics.features import wrapped

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)"
_BOUND = re.compile(rf"(<=|>=|<|>)({_NUMBER})")
_RANGE = re.compile(rf"({_NUMBER})\.\.({_NUMBER})")
_PLAIN_SIGNS = str.maketrans({"≤": "<=", "≥": ">=", "−": "-", "–": "-", "Å": "", "°": ""})


class Interval(NamedTuple):
    """From `low`, up to but not including `high`."""

    low: float
    high: float

    def holds(self, value: float) -> bool:
        return self.low <= value < self.high


Conditions = Mapping[str, list[Interval]]  # by feature; it must lie in one of its intervals


def parse_condition(text: str, is_angle: bool) -> list[Interval]:
    """Read "<= 11" or "-90..-30". An angle's range may go round, as "150..-150" does."""
    plain = "".join(text.translate(_PLAIN_SIGNS).split())
    whole = Interval(-180, 180) if is_angle else Interval(0, math.inf)
    if bound := _BOUND.fullmatch(plain):
        value = float(bound[2])
        edge = math.nextafter(value, math.inf) if bound[1] in ("<=", ">") else value
        low, high = (whole.low, edge) if "<" in bound[1] else (edge, whole.high)
        if not whole.low < value < whole.high:
            span = "a dihedral runs from -180 to 180" if is_angle else "a distance is above 0"
            raise ValueError(f"'{text}' holds always or never: {span}")
        return [Interval(low, high)]
    if not (ends := _RANGE.fullmatch(plain)):
        raise ValueError(f'can\'t read \'{text}\'. Write a bound such as "<= 11", or "-90..-30"')
    low, high = map(float, ends.groups())
    if is_angle:
        low, high = wrapped(np.array([low, high])).tolist()
    if low == high or (low > high and not is_angle):
        raise ValueError(f"the range '{text}' is empty, or a whole turn")
    return [Interval(low, high)] if low < high else [Interval(low, 180), Interval(-180, high)]


def overlap(first: Conditions, second: Conditions) -> bool:
    """Tell whether one chain could meet both sets of conditions."""
    return all(
        any(max(a.low, b.low) < min(a.high, b.high) for a in first[name] for b in second[name])
        for name in first.keys() & second.keys()
    )
