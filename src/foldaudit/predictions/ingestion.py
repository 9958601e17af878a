"""Reading every new or changed file into the lake, with a checkpoint after each batch."""

from collections.abc import Iterator

import polars as pl

from foldaudit.batching import batched
from foldaudit.lake.structure_index import StoredStructures
from foldaudit.lake.tables import CHAINS, FILE_LEDGER, FRAME_LEDGER
from foldaudit.limits import MEBIBYTE
from foldaudit.predictions.discovery import Found
from foldaudit.predictions.ledger import Succession, current_files
from foldaudit.predictions.outcomes import rejected
from foldaudit.predictions.reading import ReadResult, ReadTask, read_batch
from foldaudit.progress import Progress
from foldaudit.session import Session

_BYTES_PER_FILE = 50_000  # what opening a file costs, beside its size
_BATCH_BYTES = (2 * MEBIBYTE, 128 * MEBIBYTE)


def unread_paths(files: pl.DataFrame, found: Found) -> list[str]:
    """Return the found files that the ledger lacks, or holds as they were before a change."""
    read = set(files.filter(pl.col("is_present") & (pl.col("path") == pl.col("source")))["path"])
    return [path for path in found.stamps if path not in read]


def ingest(session: Session, found: Found) -> int:
    """Read what is new, and return how many files that was. Unreadable ones join `passed_over`."""
    lake, workers, folder = session.lake, session.workers, session.study.file.parent
    files = current_files(lake, found)
    if not (unread := unread_paths(files, found)):
        return 0

    def cost(path: str) -> int:
        return found.sizes[path] + _BYTES_PER_FILE

    def isolate(task: ReadTask) -> Iterator[ReadResult]:
        """Halve a batch that kills its worker, down to the file that does it."""
        paths = list(task.stamps)
        if len(paths) == 1:
            reason = "reading it crashed a worker: the file is damaged, or memory ran out"
            return iter([ReadResult(1, unreadable={paths[0]: rejected(reason)})])
        halves = paths[: len(paths) // 2], paths[len(paths) // 2 :]
        return workers.run(read_batch, map(as_task, halves), isolate)

    def as_task(paths: list[str]) -> ReadTask:
        return ReadTask(lake.root, folder, {path: found.stamps[path] for path in paths})

    size = workers.batch_size(sum(map(cost, unread)), *_BATCH_BYTES)
    stored, succession = StoredStructures(lake), Succession(lake, files, folder)
    progress = Progress("Reading", len(unread), "file")
    for result in workers.run(read_batch, map(as_task, batched(unread, cost, size)), isolate):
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
