"""Telling the user what has become of the last run's models."""

import polars as pl

from foldaudit._base.progress import log
from foldaudit._base.wording import counted
from foldaudit.lake.store import Lake
from foldaudit.lake.tables import MODELS
from foldaudit.pipeline.models.side_facts import contradictions


def tell_of_changes(lake: Lake, models: pl.DataFrame, retired: pl.DataFrame) -> None:
    """Compare the lake's models with those that are about to replace them."""
    before = lake.read(MODELS, [*MODELS.key, "structure_id", "params", "is_snapshot"])
    before = before.filter(~pl.col("is_snapshot"))
    superseded = before.join(retired.filter(~pl.col("is_removed")), on="structure_id", how="semi")
    if count := superseded.join(models, on="model_id", how="anti")["model_id"].n_unique():
        log.warning(
            "Superseded by newer files: %s, kept in the lake until `foldaudit prune`",
            counted(count, "model"),
        )
    # A job that has written its config.json, and no model yet, looks like a correction.
    both = models.select(*MODELS.key, "path", now="params").join(before, on=MODELS.key)
    if len(changed := contradictions(both, "params", "now")):
        log.warning(
            "The settings of %s changed. For %s they were %s, and are %s",
            counted(changed["model_id"].n_unique(), "model"),
            *changed.sort("path")["path", "params", "now"].row(0),
        )
