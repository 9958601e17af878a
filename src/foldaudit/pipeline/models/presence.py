"""Which files are on disk as they were read, and since when the others have not been."""

import polars as pl

from foldaudit.lake.store import Lake
from foldaudit.lake.tables import ABSENCES, FILE_LEDGER, SIGHTINGS
from foldaudit.sources.discovery import Found


def current_files(lake: Lake, found: Found) -> pl.DataFrame:
    """Return the file ledger, with `is_present`: is the file on disk as it was when it was read?"""
    stamps = pl.DataFrame(
        {"disk_path": list(found.stamps), "stamp": list(found.stamps.values()), "is_present": True},
        schema={"disk_path": pl.String, "stamp": pl.String, "is_present": pl.Boolean},
    )
    files = lake.latest(FILE_LEDGER).join(stamps, on=["disk_path", "stamp"], how="left")
    return files.with_columns(pl.col("is_present").fill_null(False))


def unread_paths(files: pl.DataFrame, found: Found) -> list[str]:
    """Return the found files that are new or changed, or that lack a side file's facts."""
    read = files.filter("is_present", ~pl.col("is_provisional"), path=pl.col("disk_path"))
    known = set(read["path"])
    return [path for path in found.stamps if path not in known]


def current_absences(lake: Lake) -> pl.DataFrame:
    """Return a row per absence. `back_in` is NULL while it lasts."""
    return lake.read(ABSENCES).group_by("path", "lost_in").agg(pl.col("back_in").max())


def open_search(lake: Lake) -> int:
    return lake.manifest.n_searches + 1


def close_search(lake: Lake, files: pl.DataFrame) -> None:
    """Record which sighted files have gone or come back, now that all that is new has been read."""
    search = open_search(lake)
    whole = files.filter("is_present", status="ingested").select("path")
    lasting = current_absences(lake).filter(pl.col("back_in").is_null())
    lost = (
        lake.read(SIGHTINGS, ["path"])
        .join(pl.concat([whole, lasting.select("path")]), on="path", how="anti")
        .unique()
        .with_columns(lost_in=pl.lit(search))
    )
    back = lasting.join(whole, on="path", how="semi").with_columns(back_in=pl.lit(search))
    changes = pl.concat([lost, back], how="diagonal").sort(ABSENCES.key)
    lake.commit(append={ABSENCES: changes}, n_searches=search)
