"""Structures that lie among the predictions and are none: references, experiments, topologies."""

from collections.abc import Iterable

import polars as pl
import pyarrow.dataset as ds

from foldaudit.lake.store import Lake
from foldaudit.lake.tables import CHAINS, FILE_LEDGER, REFERENCE_STATES, TARGETS
from foldaudit.sources.predictors import naming
from foldaudit.structures.formats import is_trajectory
from foldaudit.structures.ids import split_chain_id, split_file_stem
from foldaudit.study.loading import Study

_EXPERIMENT = "its header names an experiment. To count it, give its entry `experiments = true`"


def why_not_a_prediction(
    lake: Lake, frames: pl.DataFrame, passed_over: Iterable[str], is_experiment: pl.Expr
) -> pl.Expr:
    """Return an expression on `frames`: the reason to skip one, or NULL."""
    references = lake.read(REFERENCE_STATES, ["structure"]).drop_nulls()
    # A target's own trace is that of its `numbering`.
    traces = pl.concat(lake.read(each, ["chain_trace_id"]) for each in (REFERENCE_STATES, TARGETS))
    is_reference = ds.field("chain_trace_id").isin(traces.to_series().drop_nulls().to_arrow())
    holding_one = lake.read(CHAINS, ["structure_id"], is_reference)["structure_id"]
    # A reference that was moved in space, or revised, still has its name and still has no pLDDT.
    ids = {parts[0] for parts in map(split_chain_id, references["structure"]) if parts}
    bare = frames.filter(~pl.col("has_plddt") & ~pl.col("is_named"))
    last_frames = dict(bare.group_by("path").agg(pl.col("frame").max()).rows())
    namesakes = [path for path, last in last_frames.items() if last == 1 and _named_id(path) in ids]
    # A broken trajectory doesn't make a model of its topology.
    broken = lake.read(FILE_LEDGER, ["path"], ds.field("status") == "rejected")["path"]
    trajectories = filter(is_trajectory, {*last_frames, *broken, *passed_over})
    topologies = [path for each in trajectories for path in naming.topology_paths(each)]
    return (
        pl.when(
            pl.col("structure_id").is_in(holding_one.implode()) | pl.col("path").is_in(namesakes)
        )
        .then(pl.lit("one of the study's references, not a prediction"))
        .when(pl.col("path").is_in(topologies))
        .then(pl.lit("the topology of a trajectory, not a prediction"))
        .when(is_experiment)
        .then(pl.lit(_EXPERIMENT))
    )


def asks_for_experiments(study: Study) -> pl.Expr:
    """Tell whether a row's `entry` has `experiments = true`."""
    asking = [n for n, entry in enumerate(study.settings.predictions) if entry.experiments]
    return pl.col("entry").is_in(asking)


def is_unwanted_experiment(study: Study) -> pl.Expr:
    return pl.col("is_experimental").fill_null(False) & ~asks_for_experiments(study)


def _named_id(path: str) -> str | None:
    """Return the PDB id that is a file's whole name, with or without a chain."""
    stem = naming.name_model(path).stem
    pdb_id, chain = split_file_stem(stem) or (None, None)
    # 2oug_12 is the twelfth sample of an ensemble, not a chain.
    return None if chain and not chain.isalpha() else pdb_id
