"""What the given paths hold. The files are read into the lake, so that the run reads none again."""

import re
from dataclasses import dataclass

import polars as pl

from foldaudit._base.errors import UserError
from foldaudit._base.wording import listed
from foldaudit.lake import tables
from foldaudit.pipeline.context import RunContext
from foldaudit.pipeline.models.ingestion import ingest
from foldaudit.pipeline.models.presence import current_files, unread_paths
from foldaudit.sources.predictors.finding import find_predictions
from foldaudit.sources.predictors.naming import name_model
from foldaudit.structures.ids import leading_id


@dataclass(frozen=True)
class Survey:
    """The files that were found, as they are now.

    Parameters
    ----------
    files
        A row per file with a structure: `path`, `job`, `weights`, `is_experiment`, and
        `is_declared` where that is by its header.
    chains
        A row per file and distinct chain: `path`, `chain`, `sequence_id` and `n_frames`.
    other_paths
        What was found and holds no structure. The study must still list it, with the reason.
    """

    files: pl.DataFrame
    chains: pl.DataFrame
    sequences: dict[str, str]  # by id
    other_paths: list[str]


def take_survey(context: RunContext) -> Survey:
    lake = context.lake
    found = find_predictions(context.study, context.study.settings.predictions)
    ingest(context, found, unread_paths(current_files(lake, found), found))
    present = current_files(lake, found).filter("is_present")
    read = ["path", "read_batch", "structure_id", "job", "weights", "has_plddt", "is_experimental"]
    frames = (
        lake.read(tables.SIGHTINGS, read)
        .join(present.filter(status="ingested"), on="path", how="semi")
        .filter(pl.col("read_batch") == pl.col("read_batch").max().over("path"))
    )
    others = present.filter(
        ~pl.col("is_archive").fill_null(False) | (pl.col("status") == "rejected")
    )
    others = others.join(frames, on="path", how="anti")
    if frames.is_empty():
        faults = dict(others["path", "reason"].rows())
        faults |= {path: outcome.reason for path, outcome in found.passed_over.items()}
        reasons = listed((f"{path}: {reason}" for path, reason in faults.items()), most=3)
        raise UserError(f"found no readable PDB or mmCIF file there. {reasons}".rstrip())
    stored = lake.read(tables.CHAINS, ["structure_id", "chain", "sequence_id"]).unique()
    chains = frames.join(stored, on="structure_id").group_by("path", "chain", "sequence_id")
    scanned = lake.dataset(tables.CHAINS).to_batches(["sequence_id", "sequence"])
    return Survey(
        _files(frames),
        chains.len("n_frames"),
        {i: text for batch in scanned for i, text in pl.DataFrame(batch).unique().rows()},
        sorted({*others["path"], *found.passed_over}),
    )


def _files(frames: pl.DataFrame) -> pl.DataFrame:
    """An experiment's header says so; or it has one frame, no pLDDT, and an entry's id as name."""
    files = frames.group_by("path").agg(
        pl.col("job", "weights").min(),
        pl.col("is_experimental").fill_null(False).all(),
        is_bare=pl.col("has_plddt").eq_missing(False).all() & (pl.len() == 1),
    )
    is_entry = pl.col("path").is_in(list(filter(_is_entry_name, files.filter("is_bare")["path"])))
    is_declared = pl.col("is_experimental")
    return files.select(
        "path", "job", "weights", is_experiment=is_declared | is_entry, is_declared=is_declared
    ).sort("path")


def _is_entry_name(path: str) -> bool:
    """2oug_C and 1HTZ_TEM-52 are, but 2oug_12 is the twelfth sample of an ensemble."""
    name = name_model(path)
    return not name.layout and bool(leading_id(name.stem)) and not re.search(r"_\d", name.stem)
