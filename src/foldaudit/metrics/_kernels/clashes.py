"""Counting the atoms that lie on top of each other, in a hashed grid."""

import math

import numpy as np

from foldaudit._base.arrays import Floats, Indices
from foldaudit.metrics._kernels.compiling import entry_point, kernel

_NONE = -1
# A cell is so wide that an atom's reach mostly stays within one or two.
_CELL_IN_REACHES = 4


def count_clashes(chains: Floats, residues: Indices, reach: float, separation: int) -> Indices:
    """Count each chain's pairs of atoms within `reach` Å, in residues `separation` or more apart.

    `chains` has shape (n, atoms, 3), and `residues` gives each atom's position, in rising order.
    """
    counts = np.zeros(len(chains), np.intp)
    last_in_bucket = np.empty(2 ** (2 * len(residues)).bit_length(), np.intp)
    _count(chains, residues, reach, separation, last_in_bucket, np.empty_like(residues), counts)
    return counts


@entry_point
def _count(
    chains: Floats,
    residues: Indices,
    reach: float,
    separation: int,
    last_in_bucket: Indices,
    earlier_in_bucket: Indices,
    counts: Indices,
) -> None:
    scale, mask = 1 / (_CELL_IN_REACHES * reach), len(last_in_bucket) - 1
    for index in range(len(chains)):
        xyz, placed = chains[index], 0
        last_in_bucket.fill(_NONE)
        for atom in range(len(xyz)):
            # The grid holds only the atoms that are far enough back along the chain.
            while residues[placed] <= residues[atom] - separation:
                bucket = mask & _hash(
                    math.floor(xyz[placed, 0] * scale),
                    math.floor(xyz[placed, 1] * scale),
                    math.floor(xyz[placed, 2] * scale),
                )
                earlier_in_bucket[placed], last_in_bucket[bucket] = last_in_bucket[bucket], placed
                placed += 1
            x, y, z = xyz[atom, 0], xyz[atom, 1], xyz[atom, 2]
            for i in _cells(x, reach, scale):
                for j in _cells(y, reach, scale):
                    for k in _cells(z, reach, scale):
                        other = last_in_bucket[mask & _hash(i, j, k)]
                        while other != _NONE:
                            across = (xyz[other, 0] - x) ** 2 + (xyz[other, 1] - y) ** 2
                            counts[index] += across + (xyz[other, 2] - z) ** 2 <= reach * reach
                            other = earlier_in_bucket[other]


@kernel
def _cells(coordinate: float, reach: float, scale: float) -> range:
    return range(
        math.floor((coordinate - reach) * scale), math.floor((coordinate + reach) * scale) + 1
    )


@kernel
def _hash(i: int, j: int, k: int) -> int:
    """Cells of one 2 × 2 × 2 block differ in the last three bits, so no bucket is met twice."""
    return (i * 7_919 + j * 104_729 + k * 1_299_709) * 8 + (i & 1) + 2 * (j & 1) + 4 * (k & 1)
