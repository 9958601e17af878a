"""Least-squares superposition of many point sets at once (Kabsch 1976)."""

from dataclasses import dataclass

import numpy as np

from foldaudit._base.arrays import Floats, Mask

_TRIMMING_ROUNDS = 5
_TRIMMED_BEYOND = 2.0  # RMSDs


@dataclass(frozen=True)
class Motion:
    """Rigid motions: rotations (n, 3, 3) that act on row vectors, then shifts (n, 1, 3) in Å."""

    rotation: Floats
    shift: Floats

    def apply(self, points: Floats) -> Floats:
        return points @ self.rotation + self.shift


def superpose(moving: Floats, fixed: Floats, is_used: Mask | None = None) -> Motion:
    """Return the proper rigid motions that best lay each set of points on the fixed one.

    Parameters
    ----------
    moving
        Positions in Å, shape (n, points, 3).
    fixed
        Their partners, shape (points, 3); or (n, points, 3), if each set has its own.
    is_used
        Which pairs each fit uses, shape (n, points); all by default.
    """
    used = np.ones(moving.shape[:2]) if is_used is None else is_used
    weights = (used / used.sum(axis=1, keepdims=True))[:, None, :]
    moving_centre, fixed_centre = weights @ moving, weights @ fixed
    covariance = ((moving - moving_centre).swapaxes(1, 2) * weights) @ fixed
    left, _, right = np.linalg.svd(covariance)
    left[:, :, 2] *= np.sign(np.linalg.det(left @ right))[:, None]  # never a mirror image
    rotation = left @ right
    return Motion(rotation, fixed_centre - moving_centre @ rotation)


def squared_distances(first: Floats, second: Floats) -> Floats:
    """Return the squared distance between partners, in Å², without the last axis."""
    difference = first - second
    return np.einsum("...i,...i->...", difference, difference)


def fitted_rmsd(moving: Floats, fixed: Floats) -> Floats:
    """Return each set's RMSD in Å after its best superposition; NaN under three points."""
    if len(fixed) < 3:
        return np.full(len(moving), np.nan)
    fitted = superpose(moving, fixed).apply(moving)
    return np.sqrt(squared_distances(fitted, fixed).mean(axis=1))


def superpose_core(moving: Floats, fixed: Floats) -> Motion:
    """Superpose as `superpose` does, five times dropping the pairs beyond twice the RMSD."""
    is_used = np.ones(moving.shape[:2], dtype=bool)
    for _ in range(_TRIMMING_ROUNDS):
        squares = squared_distances(superpose(moving, fixed, is_used).apply(moving), fixed)
        is_used &= squares <= _TRIMMED_BEYOND**2 * squares.mean(
            axis=1, keepdims=True, where=is_used
        )
    return superpose(moving, fixed, is_used)
