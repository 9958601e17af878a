"""From every reading of every file to one row per sighting: this content, at this path."""

import polars as pl

from foldaudit.lake import tables
from foldaudit.lake.store import Lake
from foldaudit.pipeline.models import side_facts
from foldaudit.pipeline.models.contents import with_content
from foldaudit.pipeline.models.presence import current_absences
from foldaudit.pipeline.models.side_facts import SIGHTING

NEVER = 2**31 - 1  # the `lost_in` of what is still there
IS_PRESENT = pl.col("lost_in") == NEVER


def load_readings(lake: Lake) -> pl.DataFrame:
    """Return the lake's rows of `sightings`, oldest first, with `content`."""
    key = tables.SIGHTINGS.key
    return with_content(lake.read(tables.SIGHTINGS).unique(key).sort(key))


def fold_readings(lake: Lake, readings: pl.DataFrame) -> pl.DataFrame:
    """Return a row per path, frame and content, with the side facts that hold for it.

    Searches date it: `found_in`, `lost_in`, and `returns`, a list. `is_overwritten` says that the
    path has held other valid content since.
    """
    standing = side_facts.without_later_jobs(_standing_readings(readings))
    is_repeated = pl.len().over(SIGHTING) > 1
    once, repeated = standing.filter(~is_repeated), standing.filter(is_repeated)
    latest = repeated.with_columns(pl.col("search").min().over(SIGHTING))
    sightings = pl.concat([once, side_facts.latest_known(latest)]).rename({"search": "found_in"})
    sightings = _with_absences(sightings, current_absences(lake))
    return (
        side_facts.with_corrections(sightings, readings)
        .drop("read_batch", "reader", "files_stamp", "file_hash", "overwritten_in")
        .sort("found_in", *SIGHTING)
    )


def with_contents(rows: pl.DataFrame, readings: pl.DataFrame) -> pl.DataFrame:
    """Put `content` in place of the `trace_id` of a table that names sightings."""
    contents = readings.select("trace_id", "content").join(rows, on="trace_id", how="semi").unique()
    return rows.join(contents, on="trace_id").drop("trace_id")


def _standing_readings(readings: pl.DataFrame) -> pl.DataFrame:
    """Let a reading of unchanged files stand in for the one before, and add `overwritten_in`."""
    stamp, key = pl.col("files_stamp"), ["path", "read_batch"]
    by_file = readings.select(*key, "files_stamp", "search").unique(key).sort(key)
    by_file = (
        by_file.with_columns(
            version=((stamp != stamp.shift()) | (pl.col("path") != pl.col("path").shift()))
            .fill_null(True)
            .cum_sum()
        )
        .with_columns(pl.col("search").first().over("version"))
        .filter(pl.col("version").is_last_distinct())
        .select(
            *key,
            "search",
            overwritten_in=pl.when(pl.col("path") == pl.col("path").shift(-1)).then(
                pl.col("search").shift(-1)
            ),
        )
    )
    return readings.drop("search").join(by_file, on=key, maintain_order="left")


def _with_absences(sightings: pl.DataFrame, absences: pl.DataFrame) -> pl.DataFrame:
    overwritten_in, back_in = pl.col("overwritten_in"), pl.col("back_in")
    is_last = back_in.is_null() | (back_in == overwritten_in)
    is_return = (back_in > pl.col("found_in")) & (back_in < overwritten_in.fill_null(NEVER))
    spans = (
        sightings.select(*SIGHTING, "found_in", "overwritten_in")
        .join(absences, on="path")
        .group_by(SIGHTING)
        .agg(pl.col("lost_in").filter(is_last).min(), returns=back_in.filter(is_return))
    )
    return sightings.join(spans, on=SIGHTING, how="left").with_columns(
        lost_in=pl.min_horizontal("lost_in", overwritten_in).fill_null(NEVER),
        is_overwritten=overwritten_in.is_not_null(),
    )
