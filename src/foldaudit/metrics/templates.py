"""How closely a model keeps to its template, as AF2Rank scores it."""

import numpy as np

from foldaudit._base.arrays import Floats, Indices
from foldaudit.metrics.comparison import Comparison
from foldaudit.metrics.metric import Values
from foldaudit.metrics.tm_scores import Engine, fixed_tm_score


def template_scores(comparison: Comparison, engine: Engine) -> Values:
    """Return `tm_template` and `tm_template_region`, from 0 to 1, each of shape (chains,).

    They are TM-scores of CA atoms with residues paired by sequence, normalised by the template's
    whole chain and by its region, as in Chakravarty et al. (Nat. Commun. 2024, 15:7296).
    """
    template = comparison.reference

    def score(positions: Indices) -> Floats:
        moving, fixed = comparison.paired_backbone(positions, ("CA",))
        return fixed_tm_score(moving, fixed, len(positions), engine)

    return {
        "tm_template": score(np.flatnonzero(template.chain.is_observed)),
        "tm_template_region": score(template.placement.positions),
    }
