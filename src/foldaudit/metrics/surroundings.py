"""Whether the protein around a site is folded as in a reference."""

from functools import lru_cache

import numpy as np

from foldaudit._base.arrays import Floats, Indices
from foldaudit.metrics.comparison import Comparison, ReferenceRegion
from foldaudit.metrics.metric import Values
from foldaudit.metrics.superposition import squared_distances

_AROUND_ANGSTROMS = 20.0
_CONTACT_ANGSTROMS = 10.0
_CONTACT_SEPARATION = 4
_KEPT_ANGSTROMS = 2.0


def surroundings(comparison: Comparison) -> Values:
    """Return `contacts_kept`, from 0 to 1, shape (chains,).

    The contacts are the reference's CA pairs within 10 Å and 4 or more apart, among the residues
    outside the region and within 20 Å of it. One is kept if its length differs by under 2 Å. No
    fit is needed, so a hinge costs only the contacts across it. Pairs that the chains lack are
    left out; NaN if that is all.
    """
    contacts, lengths = _contacts_around(comparison.reference)
    theirs, ours = comparison.shared_positions
    partners = np.full(len(comparison.reference.chain.sequence), -1)
    partners[theirs] = ours
    is_held = (partners[contacts] >= 0).all(axis=0)
    if not is_held.any():
        return {"contacts_kept": np.full(len(comparison.chains), np.nan)}
    ends = map(comparison.xyz, comparison.chain.ca_atoms[partners[contacts[:, is_held]]])
    errors = np.abs(np.sqrt(squared_distances(*ends)) - lengths[is_held])
    return {"contacts_kept": (errors < _KEPT_ANGSTROMS).mean(axis=1)}


@lru_cache(maxsize=64)
def _contacts_around(reference: ReferenceRegion) -> tuple[Indices, Floats]:
    """Return the contacts' positions, shape (2, contacts), and their lengths in Å."""
    chain, site = reference.chain, reference.placement.positions
    trace = chain.structure.xyz[chain.ca_atoms]
    rest = np.setdiff1d(np.flatnonzero(chain.is_observed), site)
    to_site = squared_distances(trace[rest, None], trace[site]).min(axis=1, initial=np.inf)
    around = rest[to_site < _AROUND_ANGSTROMS**2]
    lengths = np.sqrt(squared_distances(trace[around, None], trace[around]))
    is_contact = (lengths < _CONTACT_ANGSTROMS) & (around[:, None] - around >= _CONTACT_SEPARATION)
    return around[np.array(is_contact.nonzero())], lengths[is_contact]
