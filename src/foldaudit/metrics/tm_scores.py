"""TM-scores from TM-align (Zhang and Skolnick, Nucleic Acids Res. 2005, 33:2302)."""

import numpy as np
import tmtools

from foldaudit.arrays import Floats

FEWEST_RESIDUES = 3


def tm_align(models: Floats, reference: Floats) -> Floats:
    """Align each model with the reference by structure alone.

    Parameters
    ----------
    models
        CA positions in Å, shape (n, residues, 3).
    reference
        CA positions in Å, shape (residues, 3), of any length.

    Returns
    -------
    Shape (n, 2): the TM-score normalised by the model's length, and by the reference's.
    NaN if either has under three residues.
    """
    if min(models.shape[1], len(reference)) < FEWEST_RESIDUES:
        return np.full((len(models), 2), np.nan)
    # The sequences only label tmtools' printed alignment.
    names = "A" * models.shape[1], "A" * len(reference)
    results = (tmtools.tm_align(model, reference, *names) for model in models)
    return np.array([(result.tm_norm_chain1, result.tm_norm_chain2) for result in results])
