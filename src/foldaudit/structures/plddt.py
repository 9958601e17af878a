"""Telling pLDDT from whatever else fills a B-factor column."""

import numpy as np

from foldaudit._base.arrays import Floats
from foldaudit.structures.model import Topology

_STANDARD_ERRORS = 4


def looks_like_plddt(topology: Topology, values: Floats) -> bool:
    """Tell whether one value per atom can be pLDDT, on 0 to 100 or on 0 to 1."""
    # A constant column is a placeholder: gemmi itself fills a missing one with 20.
    if not 0 <= values.min() < values.max() <= 100:
        return False
    # Side chains move more than the backbone, and are predicted worse. So values that rise from
    # CA outwards are the B-factors of an experiment, even where the file has lost its header.
    side_chain, alpha_carbon = topology.side_chain_atoms.T
    rise = values[side_chain] - values[alpha_carbon]
    return bool(rise.sum() <= _STANDARD_ERRORS * np.sqrt(rise @ rise))
