"""Every kind of motion. A new one is one more record here; nothing else branches on a kind."""

from dataclasses import dataclass

from foldaudit.metrics import registry
from foldaudit.metrics.metric import Metric, Scope
from foldaudit.metrics.state_rules import CHAKRAVARTY, LAZOU, StateRule


@dataclass(frozen=True)
class Kind:
    """How the states of a target differ. SQL and the charts read this from the view `kinds`.

    Parameters
    ----------
    rule
        Judges its chains.
    axis_metric, axis_label
        The column that charts plot as the distance to a state, and its title.
    own_metrics
        Measured besides those that every kind has. Each reference must allow them.
    is_site
        The region is a site against a rigid rest: it can't be the whole chain, and a chain must
        hold all of it. Otherwise a chain needs only enough of it.
    has_side_chains
        The 3D view draws the region's side chains.
    """

    name: str
    description: str
    rule: StateRule
    axis_metric: str
    axis_label: str
    own_metrics: tuple[Metric, ...] = ()
    is_site: bool = False
    has_side_chains: bool = False

    def metrics(self, scope: Scope) -> list[Metric]:
        """Return the metrics of one scope that a target of this kind is measured by."""
        shared = (each for each in registry.METRICS.values() if each.is_for_every_kind)
        return [metric for metric in (*shared, *self.own_metrics) if metric.scope == scope]


FOLD = Kind(
    "fold",
    "The region refolds.",
    rule=CHAKRAVARTY,
    axis_metric="tm_region",
    axis_label="TM-score of the region",
)
LOOP = Kind(
    "loop",
    "A few residues move against a rigid rest.",
    rule=LAZOU,
    axis_metric="rmsd_segment",
    axis_label="Segment RMSD (Å)",
    own_metrics=(registry.LOOP_RMSD,),
    is_site=True,
)
SIDE_CHAIN = Kind(
    "side_chain",
    "A few side chains turn against a rigid rest.",
    rule=LAZOU,
    axis_metric="rmsd_segment",
    axis_label="Segment RMSD (Å)",
    own_metrics=(registry.SIDE_CHAIN_RMSD,),
    is_site=True,
    has_side_chains=True,
)

KINDS = {each.name: each for each in list(globals().values()) if isinstance(each, Kind)}
