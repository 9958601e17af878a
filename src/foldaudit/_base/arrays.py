"""Array types, and runs of positions."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Integers = NDArray[np.int32]
Mask = NDArray[np.bool_]


def runs_in(positions: Indices, gap: int = 0) -> list[Indices]:
    """Split distinct positions where they go back, or skip more than `gap`."""
    steps = np.diff(positions)
    runs = np.split(positions, np.flatnonzero((steps < 1) | (steps > gap + 1)) + 1)
    return [run for run in runs if len(run)]
