"""Reading every new or changed file into the lake, with a checkpoint after each batch."""

import polars as pl

from foldaudit._base.progress import Progress
from foldaudit.lake.structure_index import StoredStructures
from foldaudit.lake.tables import CHAINS, FILE_LEDGER, FRAME_LEDGER
from foldaudit.pipeline.context import RunContext
from foldaudit.pipeline.models.ledger import Succession, current_files
from foldaudit.sources.discovery import Found
from foldaudit.sources.outcomes import rejected
from foldaudit.sources.predictors.reading import ReadResult, ReadTask, read_batch
from foldaudit.workers.file_batches import read_in_batches


def unread_paths(files: pl.DataFrame, found: Found) -> list[str]:
    """Return the found files that the ledger lacks, or holds as they were before a change."""
    read = set(files.filter(pl.col("is_present") & (pl.col("path") == pl.col("source")))["path"])
    return [path for path in found.stamps if path not in read]


def ingest(context: RunContext, found: Found) -> int:
    """Read what is new, and return how many files that was. Unreadable ones join `passed_over`."""
    lake, workers, folder = context.lake, context.workers, context.study.file.parent
    files = current_files(lake, found)
    if not (unread := unread_paths(files, found)):
        return 0

    def as_task(paths: list[str]) -> ReadTask:
        return ReadTask(lake.root, folder, {path: found.stamps[path] for path in paths})

    def as_crashed(path: str, reason: str) -> ReadResult:
        return ReadResult(1, unreadable={path: rejected(reason)})

    stored, succession = StoredStructures(lake), Succession(lake, files, folder)
    progress = Progress("Reading", len(unread), "file")
    sizes = {path: found.sizes[path] for path in unread}
    for result in read_in_batches(workers, read_batch, sizes, as_task, as_crashed):
        parts, chains = stored.admit(result.written)
        frames, forgotten = succession.apply(result.frames)
        lake.commit(
            written=parts,
            append={
                CHAINS: chains,
                FRAME_LEDGER: FRAME_LEDGER.from_rows(frames),
                FILE_LEDGER: FILE_LEDGER.from_rows(forgotten + result.files),
            },
        )
        found.passed_over |= result.unreadable
        progress.advance(result.n_sources)
    return len(unread)
