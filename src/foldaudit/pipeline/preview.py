"""What a run would do, worked out without writing anything."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from foldaudit.lake import format_1
from foldaudit.lake.store import Lake
from foldaudit.lake.tables import SIGHTINGS
from foldaudit.pipeline.models.labels import label_paths
from foldaudit.pipeline.models.presence import current_files, unread_paths
from foldaudit.sources.outcomes import Outcome
from foldaudit.sources.pdb.source import PdbSourceError
from foldaudit.sources.pdb_sources import open_sources
from foldaudit.sources.predictors.finding import find_predictions
from foldaudit.sources.references import References
from foldaudit.study.loading import Study
from foldaudit.study.resolution import ResolvedTarget, resolve_targets
from foldaudit.study.schema import Predictions


@dataclass(frozen=True)
class EntryPreview:
    entry: Predictions
    stamps: dict[str, str]  # of the structure files and archives on disk
    n_unread: int
    n_stored: int  # files whose models the lake holds, on disk or not
    unknown_targets: list[str]
    passed_over: dict[str, Outcome]


def preview_targets(study: Study) -> list[ResolvedTarget]:
    study.check_names()
    lake = Lake(study.lake)
    with tempfile.TemporaryDirectory() as downloads:
        sources = open_sources(study, lake, Path(downloads))
        return resolve_targets(study, References(study, lake, sources).find)


def preview_sources(study: Study, sequence: str | None) -> dict[str, str | PdbSourceError]:
    """Try each PDB source, RCSB with a search for the sequence."""
    results: dict[str, str | PdbSourceError] = {}
    for source in open_sources(study, Lake(study.lake), study.lake):
        try:
            results[source.origin] = source.describe(sequence)
        except PdbSourceError as error:
            results[source.origin] = error
    return results


def stored_frames(lake: Lake) -> pl.DataFrame:
    """Return the file and the structure of all that the lake has read, in any format."""
    columns = ["path", "structure_id", "is_experimental"]
    is_format_1 = lake.manifest.format_version == 1
    return (
        format_1.ledger_frames(lake).select(columns)
        if is_format_1
        else lake.read(SIGHTINGS, columns)
    )


def preview_entries(study: Study) -> list[EntryPreview]:
    lake = Lake(study.lake)
    found = {entry.path: find_predictions(study, [entry]) for entry in study.settings.predictions}
    stored = stored_frames(lake)["path"]
    on_disk = pl.Series([path for each in found.values() for path in each.stamps], dtype=pl.String)
    labels = label_paths(study, pl.concat([stored, on_disk]).unique())
    previews = []
    for number, entry in enumerate(study.settings.predictions):
        own, here = labels.filter(pl.col("entry") == number), found[entry.path]
        names = own["target_name"].drop_nulls().unique().sort()
        previews.append(
            EntryPreview(
                entry,
                stamps=here.stamps,
                n_unread=len(unread_paths(current_files(lake, here), here)),
                n_stored=int(own["path"].is_in(stored.implode()).sum()),
                unknown_targets=[name for name in names if not study.targets_called(name)],
                passed_over=here.passed_over,
            )
        )
    return previews
