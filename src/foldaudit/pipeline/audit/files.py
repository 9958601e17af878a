"""A found file, with what tells its target's name and its method."""

import re
from typing import NamedTuple

from foldaudit.sources.predictors.naming import name_model

_BY_WEIGHTS = {
    "alphafold3": "AlphaFold3",
    "esmfold": "ESMFold",
    "protenix": "Protenix",
    "chai": "Chai-1",
}


class File(NamedTuple):
    """With no `proteins` it holds no model: it is unreadable, or an experiment.

    `is_kept_out` marks an experiment with no header, which a run would take for a model.
    """

    path: str
    proteins: frozenset[int] = frozenset()
    job: str | None = None
    predictor: str | None = None
    is_kept_out: bool = False


def predictor_of(path: str, weights: str | None) -> str | None:
    """Name the program that made a file, if its header, side files or name leave no doubt."""
    if known := _BY_WEIGHTS.get((weights or "").partition("-")[0]):
        return known
    layout = name_model(path).layout
    if layout is None or layout.predictor.startswith("Any"):
        return None
    if layout.telltale:
        return "Boltz" if "boltz_results_" in path else None
    return re.split(r",| \d", layout.predictor)[0]
