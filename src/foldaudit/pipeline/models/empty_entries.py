"""Entries whose path leads nowhere. A mistyped one would drop its models from the results."""

import polars as pl

from foldaudit._base.progress import log
from foldaudit._base.wording import listed
from foldaudit.lake.store import Lake
from foldaudit.lake.tables import SIGHTINGS
from foldaudit.sources.discovery import Found
from foldaudit.study.loading import Study
from foldaudit.study.patterns import PathPattern


def refuse_empty_entries(study: Study, lake: Lake, found: Found, files: pl.DataFrame) -> None:
    """Refuse a path that matches nothing on disk or in the lake. An empty folder only warns."""
    sighted = lake.read(SIGHTINGS, ["path"])["path"]
    on_disk = files.filter("is_present")["path"].append(
        pl.Series([*found.passed_over], dtype=pl.String)
    )
    empty = [each.path for each in study.settings.predictions if not _matches(each.path, sighted)]
    nowhere = [p for p in empty if p not in found.with_folders and not _matches(p, on_disk)]
    if nowhere:
        paths = listed(f"'{path}'" for path in nowhere)
        raise study.error(
            f"nothing is at {paths}, on disk or in the lake, so nothing was published. Mend the "
            "path, which starts at the study's folder, or take the entry out"
        )
    for path in empty:
        log.warning("Found no readable structure at '%s'. Is the path right?", path)


def _matches(text: str, paths: pl.Series) -> bool:
    pattern = PathPattern(text)
    below = paths.filter(paths.str.starts_with(pattern.root))
    # One match is enough, and it is nearly always among the first.
    return any(pattern.match(some.to_list()) for some in (below.head(100), below))
