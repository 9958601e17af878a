"""The report's figures: for each a query, a chart, and the words around them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from importlib import resources

import polars as pl

from foldaudit._base.errors import UserError, suggest
from foldaudit.warehouse.connection import Connection, text_literal
from foldaudit_dashboards import developer_charts as developer
from foldaudit_dashboards import overview_charts as overview
from foldaudit_dashboards import target_charts as target
from foldaudit_dashboards.exposure_charts import recall_by_identity
from foldaudit_dashboards.maps import landscape, state_map
from foldaudit_dashboards.style import CONFIG, Chart, Palette, Variants, study_palette

CHAINS = "chains"  # the query of the maps, the list and the 3D view

_SCORED = "scored models"
_DATED = (
    "a [pdb] source with release dates, `weights` with a cut-off or a list, and models that are "
    "known to have had no templates"
)


@dataclass(frozen=True)
class Figure:
    """A chart, and the words around it.

    Parameters
    ----------
    needs
        The input that would fill it.
    query
        The name of its query, if that isn't its own.
    is_of_rates
        It compares shares of the targets, so the report leaves it out of a study with few.
    fewest_methods
        With fewer, the report leaves it out: the leaderboard says as much.
    """

    draw: Callable[[pl.DataFrame, Palette], Variants]
    title: str
    caption: str
    needs: str
    query: str | None = None
    is_of_rates: bool = False
    fewest_methods: int = 0

    @property
    def name(self) -> str:
        return self.draw.__name__

    def sql(self, target: str | None = None) -> str:
        """Return the query, for one target if that is given."""
        text = query_text(self.query or self.name)
        return (
            text if target is None else f"from (\n{text})\nwhere target = {text_literal(target)}\n"
        )

    def rows(self, connection: Connection, target: str | None = None) -> pl.DataFrame:
        return connection.sql(self.sql(target)).pl()


def query_text(name: str) -> str:
    """Return a query with no comments: a command would take one at its start for an option."""
    text = resources.files(__package__).joinpath(f"queries/{name}.sql").read_text("utf-8")
    return re.sub(r"(?m)^ *--.*\n", "", text)


OVERVIEW = (
    Figure(
        overview.success,
        "Success by method",
        "A method succeeds on a target if each state has a model. Whiskers are 95% Wilson "
        "intervals.",
        _SCORED,
        is_of_rates=True,
        fewest_methods=2,
    ),
    Figure(
        overview.confidence,
        "What picking by confidence returns",
        "Tiers ask that a growing share of residues be confident; the top models are taken within "
        "each target.",
        "scored models, and at most 12 names of states among the targets",
        is_of_rates=True,
    ),
    Figure(
        overview.false_positives,
        "False positives",
        "A point for each target, and a line at their mean. Click a point to open its target.",
        "confident models, with pLDDT in their files",
        is_of_rates=True,
    ),
    Figure(
        overview.budget,
        "Success against budget",
        "The exact chance that so many of the stored models hold every state, averaged over "
        "the targets that all of these methods have. One with fewer models counts with those.",
        "targets with two states, and scored models from every method that is compared",
        is_of_rates=True,
    ),
    Figure(
        developer.parameter_curves,
        "Success by run parameter",
        "The models of each value are judged alone, as a checkpoint's must be. Bars are 95% Wilson "
        "intervals. Values may differ in their numbers of models and targets.",
        "models that differ in a numeric parameter, such as {step} in `path`",
        is_of_rates=True,
    ),
    Figure(
        developer.coverage,
        "Coverage of BioEmu's benchmarks",
        "The exact chance of a hit in 1,000 draws, by the benchmark's own distance, averaged over "
        "references and targets. The dashed line is its threshold.",
        "a folder in bioemu-benchmarks' layout under `benchmarks`",
    ),
    Figure(
        overview.mirroring,
        "Do the models mirror the PDB?",
        "A point for each target; on the dashed line the shares are equal. ρ is Spearman's, and p "
        "is one-sided. Mirroring is no proof of memorization: both may follow real energetics.",
        "a [pdb] source; and for the training set, `weights` with a cut-off or a list",
        is_of_rates=True,
    ),
    Figure(
        overview.recall,
        "Recall by training exposure",
        "Lines are 95% Wilson intervals. States whose exposure is unknown are left out.",
        _DATED,
        is_of_rates=True,
    ),
    Figure(
        recall_by_identity,
        "Recall by the closest homolog in training",
        "A method that copies finds fewer states as their closest example grows more distant. "
        "Lines are 95% Wilson intervals. States whose exposure is unknown are left out.",
        _DATED,
        is_of_rates=True,
    ),
    Figure(
        overview.ground_states,
        "Ground against excited state",
        "AF2Rank's composite score for each target. Above the dashed line, the ground state wins.",
        "a `ground_state`, and models with pTM and the parameter `template`",
        is_of_rates=True,
    ),
    Figure(
        overview.flexibility,
        "Are the regions flexible?",
        "CA B-factors as z-scores within each reference chain. Above zero, the region moves more.",
        "references with B-factors",
        is_of_rates=True,
    ),
)

# The report has its table of proteins instead.
NOTEBOOK_ONLY = (
    Figure(
        overview.states_found,
        "States found",
        "A square for each state: solid if a model is in it, hollow if none is.",
        _SCORED,
    ),
)

PER_TARGET = (
    Figure(
        state_map,
        "Distance to each state",
        "Dashed lines are the borders of the states. Pick a point to see that chain.",
        "two states with a structure each",
        query=CHAINS,
    ),
    Figure(
        landscape,
        "The landscape of conformations",
        "Chains of like shape lie close together, whatever the states. Pick a point to see that "
        "chain.",
        "three models or PDB chains",
        query=CHAINS,
    ),
    Figure(
        target.msa_support,
        "Does the MSA support each state?",
        "For the whole MSA, and for ever closer relatives. Black ticks are what chance would give. "
        "No signal is no evidence against a state.",
        "an `msa`, or an a3m file beside ColabFold's models",
    ),
    Figure(
        target.parameters,
        "States by run parameter",
        "For up to six parameters that have from 2 to 30 values.",
        "models that differ in a parameter, from ColabFold's config.json or a placeholder in "
        "`path`",
    ),
    Figure(
        target.job_scores,
        "Scores by MSA cluster and model",
        "A row for each MSA cluster, or else job and depth. At most 40 rows: those nearest to "
        "each state.",
        "several models from each of several jobs, or values of the parameter `cluster`",
    ),
    Figure(
        target.plddt_profile,
        "Confidence along the sequence",
        "Means over a sample of up to 50 models in each state. The region is shaded.",
        "scored models with pLDDT",
    ),
    Figure(
        target.pocket_volumes,
        "Pocket volumes",
        "At most 60 chains of each state in each row.",
        "a `ligand` that one of the states holds",
    ),
    Figure(
        target.pdb_growth,
        "The PDB over time",
        "Dashed lines are the cut-offs of the weights that this target's models used.",
        "two PDB chains with release dates",
    ),
    Figure(target.recycles, "States by recycle", "", "ColabFold's --save-recycles snapshots"),
    Figure(
        target.distances,
        "Distances and dihedrals",
        "At most 60 chains of each state in each row.",
        "`distances` or `dihedrals` in the target's section, or a target with one state",
    ),
)


def draw_figure(
    connection: Connection, name: str, target: str | None, variant: str | None
) -> Chart:
    figures = {figure.name: figure for figure in (*OVERVIEW, *NOTEBOOK_ONLY, *PER_TARGET)}
    if name not in figures:
        raise UserError(f"there is no figure '{name}'. {suggest(name, figures)}")
    figure = figures[name]
    if (target is None) == (figure in PER_TARGET):
        raise UserError(f"'{name}' {'needs a' if target is None else 'takes no'} target")
    rows = figure.rows(connection, target)
    if not (variants := figure.draw(rows, study_palette(connection)) if len(rows) else {}):
        raise UserError(f"there is nothing to draw. '{name}' needs {figure.needs}")
    if variant is not None and variant not in variants:
        raise UserError(f"'{name}' has no variant '{variant}'. {suggest(variant, variants)}")
    return variants[variant or next(iter(variants))].properties(width=480).configure(**CONFIG)
