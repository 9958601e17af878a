"""TM-align's distances, in Å. They grow with chain length, so that scores don't."""

from typing import NamedTuple

import numpy as np

from foldaudit.metrics._kernels.compiling import kernel


class Scale(NamedTuple):
    d0: float  # a pair this far apart scores one half
    near: float  # about this near, pairs take part in the next fit
    far: float  # pairs farther apart score nothing


@kernel
def search_scale(shorter_length: int) -> Scale:
    """Return the scale for finding the pairing: a gentler d0 than the score's own."""
    d0 = 0.8 + (0.168 if shorter_length <= 19 else _d0(shorter_length))
    return Scale(d0, _near(d0), 1.5 * shorter_length**0.3 + 3.5)


@kernel
def final_scale(length: int) -> Scale:
    """Return the scale of the TM-score that is normalised by this length."""
    d0 = 0.5 if length <= 21 else _d0(length)
    return Scale(d0, _near(d0), np.inf)


@kernel
def _d0(length: int) -> float:
    return 1.24 * (length - 15) ** (1 / 3) - 1.8


@kernel
def _near(d0: float) -> float:
    return min(max(d0, 4.5), 8.0)
