"""The rules that put a chain in a state. SQL applies them; see the view `state_rules`."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class StateRule:
    """A chain is in the state that it is nearest to by `metric`, if it passes the threshold."""

    name: str
    metric: str  # a column of the chain's scores
    comparison: Literal["<", "<=", ">", ">="]
    threshold_key: str  # in the study's [rules]
    provenance: str
    default_for: str | None = None  # in a word, the targets that it judges


CHAKRAVARTY = StateRule(
    "chakravarty", "tm_region", ">", "tm_region", "Chakravarty et al. 2024", default_for="fold"
)
LAZOU = StateRule(
    "lazou", "pocket_distance", "<", "pocket_radius", "Lazou et al. 2024", default_for="pocket"
)

# Applied to every target beside its own rule, to show which verdicts hang on the choice.
ALTERNATIVE_RULES = (
    StateRule("region_rmsd", "rmsd_region", "<=", "rmsd_region", "Chakravarty et al., second rule"),
    StateRule("lenient_region", "tm_region", ">", "lenient_tm_region", "CF-random"),
    StateRule("whole_chain", "tm_chain", ">=", "tm_chain", "Cfold and ProMiSE"),
)
