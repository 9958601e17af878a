"""Whether a region moves more than the rest of an experimental chain."""

import numpy as np

from foldaudit.metrics.comparison import Comparison
from foldaudit.metrics.metric import Values


def b_factor_scores(comparison: Comparison) -> Values:
    """Return CA B-factors as z-scores within each chain (Chakravarty et al. 2024).

    `region_b_scores` has shape (chains, residues of the region), and `rest_b_scores` holds the
    other residues. Both are NaN where the B-factors are constant, as in NMR entries.
    """
    chain = comparison.chain
    values = np.stack(
        [each.structure.b_factors[chain.observed_ca_atoms] for each in comparison.chains]
    )
    spread = values.std(axis=1, keepdims=True)
    scores = (values - values.mean(axis=1, keepdims=True)) / np.where(spread > 0, spread, np.nan)
    is_region = np.isin(np.flatnonzero(chain.is_observed), comparison.placement.positions)
    return {"region_b_scores": scores[:, is_region], "rest_b_scores": scores[:, ~is_region]}
