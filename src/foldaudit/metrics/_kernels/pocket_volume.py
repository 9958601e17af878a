"""The empty, buried space at a ligand's position, counted on a grid.

A point is *empty* if a water-sized probe can cover it, and *buried* if most rays from it meet the
protein, as in LIGSITE (Hendlich et al., J. Mol. Graph. Model. 1997, 15:359).
"""

import itertools
import math

import numpy as np
from numpy.typing import NDArray

from foldaudit._base.arrays import Floats, Indices
from foldaudit.metrics._kernels.compiling import entry_point, kernel

_SPACING = 0.75  # Å, as are the next four
_ATOM_RADIUS = 1.7
_PROBE_RADIUS = 1.4
_SITE_RADIUS = 3.0  # around each atom of the site's ligand
_RAY_LENGTH = 9.0
_BURIED_SHARE = 0.5

_DIRECTIONS = np.array([each for each in itertools.product((-1, 0, 1), repeat=3) if any(each)])


def pocket_volumes(proteins: Floats, ligand: Floats) -> Floats:
    """Return the volume in Å³ of each protein's pocket.

    Parameters
    ----------
    proteins
        Heavy-atom positions in Å, shape (n, atoms, 3), superposed on the ligand's structure.
    ligand
        Positions of the atoms that mark the site, shape (atoms, 3). The grid follows the axes.
    """
    margin = _SITE_RADIUS + _RAY_LENGTH + _SPACING
    corner = ligand.min(axis=0) - margin
    shape = np.ceil((ligand.max(axis=0) + margin - corner) / _SPACING).astype(int) + 1
    strides = np.array([shape[1] * shape[2], shape[2], 1])
    nearest = np.empty(shape, np.float32)
    _map_nearest((ligand - corner) / _SPACING, _SITE_RADIUS / _SPACING, nearest)
    site = np.flatnonzero(nearest <= (_SITE_RADIUS / _SPACING) ** 2)
    cube = np.array(list(itertools.product(range(-2, 3), repeat=3)))
    probe = cube[np.linalg.norm(cube, axis=1) * _SPACING <= _PROBE_RADIUS] @ strides
    ray_steps = (_RAY_LENGTH / _SPACING / np.linalg.norm(_DIRECTIONS, axis=1)).astype(int)
    counts = []
    for protein in proteins:
        _map_nearest(
            (protein - corner) / _SPACING, (_ATOM_RADIUS + _PROBE_RADIUS) / _SPACING, nearest
        )
        counts.append(_count_pocket(nearest.ravel(), site, probe, _DIRECTIONS @ strides, ray_steps))
    return np.array(counts) * _SPACING**3


@entry_point
def _map_nearest(atoms: Floats, reach: float, nearest: NDArray[np.float32]) -> None:
    """Set each grid point to its squared distance from the nearest atom, where that is in reach."""
    nearest.fill(np.inf)
    for atom in range(len(atoms)):
        x, y, z = atoms[atom, 0], atoms[atom, 1], atoms[atom, 2]
        for i in _within(x, reach, nearest.shape[0]):
            for j in _within(y, reach, nearest.shape[1]):
                across = (i - x) ** 2 + (j - y) ** 2
                for k in _within(z, reach, nearest.shape[2] if across <= reach * reach else 0):
                    nearest[i, j, k] = min(nearest[i, j, k], across + (k - z) ** 2)


@kernel
def _within(centre: float, reach: float, size: int) -> range:
    return range(max(math.ceil(centre - reach), 0), min(math.floor(centre + reach) + 1, size))


@entry_point
def _count_pocket(
    nearest: NDArray[np.float32], site: Indices, probe: Indices, rays: Indices, ray_steps: Indices
) -> int:
    """Count the site's empty, buried points. The others are offsets in the flattened grid."""
    inside_atom = (_ATOM_RADIUS / _SPACING) ** 2
    room_for_probe = ((_ATOM_RADIUS + _PROBE_RADIUS) / _SPACING) ** 2
    count = 0
    for point in site:
        is_empty = False
        for offset in probe:
            is_empty |= nearest[point + offset] >= room_for_probe
        n_blocked = 0
        for ray in range(len(rays) if is_empty else 0):
            for step in range(1, ray_steps[ray] + 1):
                if nearest[point + step * rays[ray]] < inside_atom:
                    n_blocked += 1
                    break
        count += n_blocked >= _BURIED_SHARE * len(rays)
    return count
