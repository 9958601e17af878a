"""Comparing two conformations of a chain residue by residue: what stays rigid, and what refolds."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from foldaudit._base.arrays import Floats, Indices, Mask, runs_in
from foldaudit.metrics.superposition import squared_distances, superpose

WINDOW = 7  # residues whose shape is compared
_SEED = 15  # residues that a rigid core is grown from
_MOST_SEEDS = 40
_CORE_ANGSTROMS = 2.0
_GROWTH_ROUNDS = 8
_CONTACT_ANGSTROMS, _CONTACT_SEPARATION = 8.0, 5
_LONGEST_STEP = 4.8  # Å between the CA atoms of neighbours


@dataclass(frozen=True, eq=False)
class TracePair:
    """The CA atoms that two conformations share, in Å, each of shape (residues, 3)."""

    first: Floats
    second: Floats

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def is_joined(self) -> Mask:
        """Whether each residue but the last is bonded to the next in both."""
        steps = [squared_distances(xyz[1:], xyz[:-1]) for xyz in (self.first, self.second)]
        return np.maximum(*steps) < _LONGEST_STEP**2

    @cached_property
    def local_change(self) -> Floats:
        """The RMSD in Å of the window around each residue, fitted on itself; 0 across a break."""
        first, second = (
            sliding_window_view(xyz, WINDOW, axis=0).swapaxes(1, 2)
            for xyz in (self.first, self.second)
        )
        rmsds = np.sqrt(squared_distances(superpose(first, second).apply(first), second).mean(1))
        is_whole = sliding_window_view(self.is_joined, WINDOW - 1).all(axis=1)
        return np.pad(rmsds * is_whole, WINDOW // 2, mode="edge")

    @cached_property
    def is_helical(self) -> Mask:
        """Shape (2, residues): whether each residue is in a turn of an α-helix."""
        return np.stack([_helical(self.first), _helical(self.second)])

    @cached_property
    def is_packed(self) -> Mask:
        """Shape (2, residues): whether each residue touches one that is far along the chain."""
        return np.stack([_packed(self.first), _packed(self.second)])

    def rigid_core(self, among: Mask) -> tuple[Mask, Floats]:
        """Return the most residues `among` these that superpose within 2 Å, grown from seeds.

        Also returns how far every residue has moved, in Å, once those are superposed.
        """
        members = np.flatnonzero(among)
        starts = np.unique(np.linspace(0, max(len(members) - _SEED, 0), _MOST_SEEDS).astype(int))
        seeds = np.zeros((len(starts), len(self)), dtype=bool)
        for seed, start in zip(seeds, starts, strict=True):
            seed[members[start : start + _SEED]] = True
        moving, used = np.broadcast_to(self.second, (len(starts), *self.second.shape)), seeds
        for _ in range(_GROWTH_ROUNDS):
            fitted = superpose(moving, self.first, used).apply(moving)
            shifts = np.sqrt(squared_distances(fitted, self.first))
            cores = among & (shifts < _CORE_ANGSTROMS)
            used = np.where(cores.sum(axis=1, keepdims=True) >= 3, cores, seeds)
        best = cores.sum(axis=1).argmax()
        return cores[best], shifts[best]


def runs_of(is_in: Mask, gap: int = 0) -> list[Indices]:
    """Split the true positions wherever more than `gap` false ones lie between them."""
    return runs_in(np.flatnonzero(is_in), gap)


def _helical(xyz: Floats) -> Mask:
    """Test the distances to the third and fourth residues on, as P-SEA does (Labesse 1997)."""
    third = np.sqrt(squared_distances(xyz[3:-1], xyz[:-4]))
    fourth = np.sqrt(squared_distances(xyz[4:], xyz[:-4]))
    starts_turn = (np.abs(third - 5.3) < 0.7) & (np.abs(fourth - 6.2) < 0.7)
    return np.convolve(starts_turn, np.ones(5)) > 0


def _packed(xyz: Floats) -> Mask:
    # Imported here, so that reading a study file doesn't load SciPy.
    from scipy.spatial import KDTree

    pairs = KDTree(xyz).query_pairs(_CONTACT_ANGSTROMS, output_type="ndarray")
    distant = pairs[pairs[:, 1] - pairs[:, 0] >= _CONTACT_SEPARATION]
    return np.isin(np.arange(len(xyz)), distant)
