"""Removing models, and deleting the structures that are retired."""

from collections.abc import Collection

import polars as pl

from foldaudit._base.errors import UserError
from foldaudit.lake import tables
from foldaudit.lake.store import Lake
from foldaudit.lake.structure_index import stored_ids
from foldaudit.pipeline.context import RunContext
from foldaudit.pipeline.models.census import take_census
from foldaudit.pipeline.models.identity import MODEL


def remove_models(context: RunContext, model_ids: Collection[str]) -> None:
    """Record these models as removed, with their copies and recycle snapshots."""
    census = take_census(context)
    if set(model_ids) - set(census.models["model_id"]):
        raise UserError("the warehouse is older than the study or its lake. Run the study first")
    frames = census.frames.join(census.models.select(*MODEL, "model_id"), on=MODEL)
    own = frames.filter(pl.col("model_id").is_in(list(model_ids)))
    snapshots = frames.filter("is_snapshot").join(
        own.filter(~pl.col("is_snapshot")), on=["folder", "tag", "frame"], suffix="_final"
    )
    # Two runs into one folder differ in their ranks.
    snapshots = snapshots.filter((pl.col("rank") == pl.col("rank_final")).fill_null(True))
    is_taken = pl.col("model_id").is_in([*model_ids, *snapshots["model_id"]])
    removed = frames.with_columns(is_local=(~is_taken).any().over("prediction")).filter(is_taken)
    rows = removed.select(tables.REMOVALS.columns).unique().sort(tables.REMOVALS.key)
    context.lake.commit(append={tables.REMOVALS: rows})


def restore_models(lake: Lake) -> int:
    """Forget every removal, and return how many files and frames they named."""
    count = len(lake.latest(tables.REMOVALS))
    lake.commit(replace={tables.REMOVALS: tables.REMOVALS.from_rows([])})
    return count


def deletable_structures(lake: Lake) -> pl.DataFrame:
    """Return the stored rows of `retired_structures` that are no reference or PDB entry too."""
    ledgers = (tables.REFERENCE_LEDGER, tables.PDB_LEDGER)
    named = pl.concat(lake.latest(ledger).select("structure_id") for ledger in ledgers)
    retired = lake.read(tables.RETIRED_STRUCTURES).join(named, on="structure_id", how="anti")
    return retired.filter(pl.col("structure_id").is_in(stored_ids(lake).implode()))
