"""How much of a region a chain holds, and how confidently."""

import numpy as np

from foldaudit.metrics.comparison import Comparison
from foldaudit.metrics.metric import Values
from foldaudit.structures.model import STEPS_PER_B_FACTOR


def region_content(comparison: Comparison) -> Values:
    """Return three values, each of shape (chains,).

    Returns
    -------
    n_region_residues, region_coverage
        The region's residues that pair with one that has a CA atom: their count and their share.
    region_plddt
        The mean over the region's CA atoms, insertions included, from 0 to 100. NaN with no pLDDT.
    """
    placement, count = comparison.placement, len(comparison.chains)
    atoms = comparison.chain.ca_atoms[placement.positions]
    plddts = [
        chain.structure.b_factors[atoms].sum() / (len(atoms) * STEPS_PER_B_FACTOR)
        if chain.structure.has_plddt and len(atoms)
        else np.nan
        for chain in comparison.chains
    ]
    return {
        "n_region_residues": np.full(count, len(placement.paired)),
        "region_coverage": np.full(count, placement.coverage),
        "region_plddt": np.array(plddts),
    }
