"""Which sightings have given way: to another prediction, or to their own at another place."""

import polars as pl

from foldaudit.pipeline.models.relaxation import NAME
from foldaudit.pipeline.models.side_facts import contradictions
from foldaudit.pipeline.models.sightings import IS_PRESENT

_LOST_IN = pl.col("lost_in")


def mark_superseded(sightings: pl.DataFrame) -> pl.DataFrame:
    """Add `is_superseded`: overwritten, replaced by a rerun, or relaxed from a file that was."""
    is_rerun = pl.col("sighting").is_in(_replaced_by_reruns(sightings).implode())
    sightings = sightings.with_columns(is_superseded=pl.col("is_overwritten") | is_rerun)
    ended = _ended_contents(sightings).rename({"content": "origin"})
    if ended.is_empty():
        return sightings
    # Away from the job that was run again, a relaxed file is one that the user chose to keep.
    is_left_over = (
        pl.col("ended_in").is_not_null()
        & (pl.col("content") != pl.col("origin"))
        & (pl.col("origin").n_unique().over(NAME) > 1)
    )
    return (
        sightings.join(ended, on="origin", how="left", maintain_order="left")
        .with_columns(
            is_superseded=pl.col("is_superseded") | is_left_over,
            lost_in=pl.min_horizontal(_LOST_IN, pl.when(is_left_over).then("ended_in")),
        )
        .drop("ended_in")
    )


def mark_followed(frames: pl.DataFrame) -> pl.DataFrame:
    """Add `is_moved`, and `is_followed`: the file is gone, and another speaks for its prediction.

    `frames` has a row per sighting and entry that labels it.
    """
    if frames.select(IS_PRESENT.all()).item():
        return frames.with_columns(is_moved=False, is_followed=False)
    arrivals = pl.concat(
        [
            frames.select("prediction", "lost_in", search="found_in"),
            frames.select("prediction", "lost_in", search="returns").explode("search"),
        ]
    )
    moves = (
        arrivals.filter(pl.col("search") < _LOST_IN)
        .select("prediction", lost_in="search", is_moved=True)
        .unique()
    )
    settings = ("prediction", "target_name", "entry_params")
    is_outlasted = _LOST_IN.max().over(*settings, "method") > _LOST_IN
    # Under {method}, a folder's copy has another label. Only a whole folder gives way to one.
    has_later_copy = (_LOST_IN.max().over(*settings, "entry") > _LOST_IN) & (
        pl.col("labelled_in").n_unique().over(*settings, "entry") > 1
    )
    is_spent = pl.any_horizontal("is_copied", "is_followed", "is_superseded")
    is_folder_spent = is_spent.all().over("folder", "entry")
    return (
        frames.join(moves, on=["prediction", "lost_in"], how="left", maintain_order="left")
        .with_columns(
            pl.col("is_moved").fill_null(False),
            labelled_in=pl.col("found_in").min().over("prediction", "method"),
        )
        .with_columns(is_followed=pl.col("is_moved") | is_outlasted, is_copied=has_later_copy)
        .with_columns(is_followed=pl.col("is_followed") | (pl.col("is_copied") & is_folder_spent))
        .drop("labelled_in", "is_copied")
    )


def _replaced_by_reruns(sightings: pl.DataFrame) -> pl.Series:
    """Return the vanished sightings whose name, at any rank, has since gone to another model."""
    named = sightings.filter("is_named").select(
        *NAME, "sighting", "origin", "params", "found_in", "lost_in"
    )
    lost = named.filter(~IS_PRESENT)
    rivals = (
        named.join(lost, on=NAME, how="semi", nulls_equal=True)
        .group_by(*NAME, "origin", "params")
        .agg(came_in=pl.col("found_in").min(), went_in=_LOST_IN.max())
    )
    reruns = lost.join(rivals, on=NAME, nulls_equal=True, suffix="_rival").filter(
        pl.col("origin") != pl.col("origin_rival"),
        pl.col("came_in") >= _LOST_IN,
        pl.col("went_in") > _LOST_IN,
    )
    other_jobs = contradictions(reruns, "params", "params_rival")
    return reruns.join(other_jobs, on=["sighting", "origin_rival"], how="anti")["sighting"]


def _ended_contents(sightings: pl.DataFrame) -> pl.DataFrame:
    """Return each content that was superseded wherever it was seen last, with `ended_in`."""
    return (
        sightings.select("content", "lost_in", "is_superseded")
        .join(sightings.filter("is_superseded").select("content"), on="content", how="semi")
        .filter(_LOST_IN.max().over("content") == _LOST_IN)
        .group_by("content")
        .agg(pl.col("is_superseded").all(), ended_in=_LOST_IN.max())
        .filter("is_superseded")
        .drop("is_superseded")
    )
