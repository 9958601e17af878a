"""Greedy clustering on RMSD (Kozakov et al., Biophys. J. 2005, 89:867), as in Lazou et al."""

import numpy as np
from numpy.typing import NDArray

from foldaudit._base.arrays import Indices

# Raised by hand when clusters change, here or in pipeline/clusters. tests/golden guards it.
CLUSTERING_VERSION = 1

_SMALLEST_RADIUS = 0.01  # Å
_BINS = 200
_MOST_ROWS = 300


def greedy_clusters(rmsds: NDArray[np.float32], radius: float) -> tuple[Indices, list[int]]:
    """Repeatedly take the chain with the most unassigned neighbours, and those neighbours.

    `rmsds` has shape (n, n), and is in Å as the radius is. Returns each chain's cluster, from 0,
    and each cluster's centre. A tie goes to the first.
    """
    is_near = rmsds <= radius
    np.fill_diagonal(is_near, True)
    n_neighbours = is_near.sum(axis=1)
    clusters = np.full(len(rmsds), -1)
    centres: list[int] = []
    while (is_free := clusters < 0).any():
        centre = int(np.where(is_free, n_neighbours, 0).argmax())
        members = is_near[centre] & is_free
        clusters[members] = len(centres)
        centres.append(centre)
        n_neighbours -= is_near[members].sum(axis=0)
    return clusters, centres


def default_radius(rmsds: NDArray[np.float32]) -> float:
    """Return the RMSD that best divides close pairs from distant ones.

    It is Otsu's threshold on the logarithms, so it needs no scale: 0.1 Å suits a side chain, and
    several Å a fold switch.
    """
    rows = rmsds[:: -(-len(rmsds) // _MOST_ROWS)]
    logarithms = np.log(rows[rows > _SMALLEST_RADIUS])
    if not logarithms.size or np.ptp(logarithms) < 1e-3:
        return max(float(rmsds.max()), _SMALLEST_RADIUS)
    counts, edges = np.histogram(logarithms, _BINS)
    below, sums = np.cumsum(counts, dtype=float), np.cumsum(counts * edges[1:].astype(float))
    between = (sums[-1] * below[:-1] - sums[:-1] * below[-1]) ** 2 / (
        below[:-1] * (below[-1] - below[:-1])
    )
    # Every threshold in an empty gap is as good: take the gap's middle.
    return float(np.exp(edges[1:-1][between == between.max()].mean()))
