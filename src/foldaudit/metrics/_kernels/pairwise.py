"""The RMSD between every two of many chains."""

import numpy as np
from numpy.typing import NDArray

from foldaudit._base.arrays import Floats
from foldaudit.metrics._kernels.compiling import entry_point, inlined
from foldaudit.metrics._kernels.lanes import LANES, convert, load, sqrt, store
from foldaudit.metrics._kernels.quaternions import Vectors, leading_eigenvalue

_BLOCK = 256  # chains a side; the nine products of two blocks then stay in cache


def pairwise_rmsd(first: Floats, second: Floats | None = None) -> NDArray[np.float32]:
    """Return the RMSD in Å of every pair, each after its own best superposition.

    Parameters
    ----------
    first, second
        Positions in Å, shapes (n, points, 3) and (m, points, 3). By default, `first` twice.
    """
    rows = _blocks(first)
    columns = rows if second is None else _blocks(second)
    rmsds = np.empty((len(first), len(first if second is None else second)), np.float32)
    for i, (row_points, row_norms) in enumerate(rows):
        for j, (column_points, column_norms) in enumerate(columns):
            if second is None and j < i:
                continue
            # One product gives every pair's covariance. In float32, RMSDs would be 0.01 Å off.
            products = row_points @ column_points.T
            block = np.empty((row_norms.size, column_norms.size), np.float32)
            _finish(products, row_norms, column_norms, first.shape[1], block)
            place = rmsds[i * _BLOCK : (i + 1) * _BLOCK, j * _BLOCK : (j + 1) * _BLOCK]
            place[:] = block[: place.shape[0], : place.shape[1]]
            if second is None:
                mirror = np.minimum(place, place.T) if i == j else place.T
                rmsds[j * _BLOCK : (j + 1) * _BLOCK, i * _BLOCK : (i + 1) * _BLOCK] = mirror
    return rmsds


def _blocks(chains: Floats) -> list[tuple[Floats, Floats]]:
    """Return blocks of centred chains, all x then all y then all z, and their sums of squares."""
    blocks = []
    for start in range(0, len(chains), _BLOCK):
        block = chains[start : start + _BLOCK]
        centred = np.pad(
            block - block.mean(axis=1, keepdims=True), ((0, -len(block) % LANES), (0, 0), (0, 0))
        )
        norms = np.einsum("ijk,ijk->i", centred, centred)[None]
        blocks.append((centred.transpose(2, 0, 1).reshape(-1, chains.shape[1]), norms))
    return blocks


@entry_point
def _finish(
    products: Floats,
    row_norms: Floats,
    column_norms: Floats,
    n_points: int,
    rmsds: NDArray[np.float32],
) -> None:
    n, m = rmsds.shape
    for i in range(n):
        for j in range(0, m, LANES):
            covariance = (
                _row(products, i, j, m)
                + _row(products, n + i, j, m)
                + _row(products, 2 * n + i, j, m)
            )
            residual = (
                row_norms[0, i] + load(column_norms, 0, j) - 2 * leading_eigenvalue(covariance)
            )
            store(rmsds, i, j, convert(sqrt(max(residual, 0) / n_points), np.float32))


@inlined
def _row(products: Floats, row: int, column: int, width: int) -> Vectors:
    return (
        load(products, row, column),
        load(products, row, width + column),
        load(products, row, 2 * width + column),
    )
