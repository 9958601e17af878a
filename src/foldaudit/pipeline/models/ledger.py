"""The ledger of files and frames, and how a new reading changes it."""

import os
from collections import defaultdict
from pathlib import Path
from typing import Any

import polars as pl

from foldaudit.lake.store import Lake
from foldaudit.lake.tables import FILE_LEDGER, FRAME_LEDGER
from foldaudit.sources.discovery import Found
from foldaudit.sources.predictors.metadata import merge_params

Row = dict[str, Any]

_SIDE_COLUMNS = ("network", "seed", "sample", "rank", "ptm", "iptm", "ranking_score", "weights")


def current_frames(lake: Lake) -> pl.DataFrame:
    """Return the frames in force. One that the user removed has no `structure_id`."""
    return lake.latest(FRAME_LEDGER).drop_nulls("trace_id")


def current_files(lake: Lake, found: Found) -> pl.DataFrame:
    return mark_present(lake.latest(FILE_LEDGER), found)


def mark_present(files: pl.DataFrame, found: Found) -> pl.DataFrame:
    """Add `is_present` to the file ledger: is the file on disk as it was when it was read?"""
    stamps = pl.DataFrame(
        {"source": list(found.stamps), "stamp": list(found.stamps.values()), "is_present": True},
        schema={"source": pl.String, "stamp": pl.String, "is_present": pl.Boolean},
    )
    files = files.join(stamps, on=["source", "stamp"], how="left")
    return files.with_columns(pl.col("is_present").fill_null(False))


class Succession:
    """Works out which old frames each new one stands in for.

    Valid new content at a known path supersedes the old. A new path takes over a vanished frame
    with the same coordinates and tag, or, where the name says nothing, the same coordinates.
    """

    def __init__(self, lake: Lake, files: pl.DataFrame, study_folder: Path) -> None:
        self._folder = study_folder
        # Only a frame whose file is not there unchanged can be superseded or taken over.
        absent = files.filter(~pl.col("is_present")).select("path", "source")
        self._old = current_frames(lake).join(absent, on="path").sort("path", "frame")
        self._at_path: dict[str, dict[int, int]] = defaultdict(dict)
        self._by_trace: dict[str, list[int]] = defaultdict(list)
        for index, (path, frame, trace) in enumerate(self._old["path", "frame", "trace_id"].rows()):
            self._at_path[path][frame] = index
            self._by_trace[trace].append(index)
        self._ended: set[int] = set()

    def apply(self, frames: list[Row]) -> tuple[list[Row], list[Row]]:
        """Return the rows for the frame ledger, and those for the file ledger, that this adds."""
        previous = {path: self._at_path.pop(path, {}) for path in {row["path"] for row in frames}}
        rows, forgotten = [], []
        for new in frames:
            index = previous[new["path"]].pop(new["frame"], None)
            if index is None or index in self._ended:
                index = self._vanished_twin(new)
            if index is not None:
                self._ended.add(index)
                old = self._old.row(index, named=True)
                new = _inherit(new, old) if old["trace_id"] == new["trace_id"] else new
                if (old["path"], old["frame"]) != (new["path"], new["frame"]):
                    rows.append(_tombstone(old["path"], old["frame"]))
                    # With no stamp, the file is read again should it come back.
                    forgotten.append({"path": old["source"], "source": old["source"]})
            rows.append(new)
        for path, surplus in previous.items():
            rows += (_tombstone(path, frame) for frame in surplus)
            self._ended.update(surplus.values())
        # Endings come first, so that a frame written in this same batch stays in force.
        return sorted(rows, key=lambda row: "structure_id" in row), forgotten

    def _vanished_twin(self, new: Row) -> int | None:
        candidates = (i for i in self._by_trace.get(new["trace_id"], ()) if i not in self._ended)
        olds = {index: self._old.row(index, named=True) for index in candidates}
        twins = [
            (_identity(old) != _identity(new), old["folder"] != new["folder"], index)
            for index, old in olds.items()
            if (_identity(old) == _identity(new) or not (old["is_named"] and new["is_named"]))
            and not os.path.lexists(self._folder / old["source"])
        ]
        return min(twins)[-1] if twins else None


def _identity(row: Row) -> tuple[object, ...]:
    return row["tag"], row["recycle"], row["frame"]


def _inherit(new: Row, old: Row) -> Row:
    """Keep what side files said, after they are purged or a later job overwrites its settings."""
    removal = {"structure_id": None} if old["structure_id"] is None else {}
    if old["files_stamp"] == new["files_stamp"]:  # the same files, through a newer reader
        return new | removal
    kept = {name: old[name] for name in _SIDE_COLUMNS if new[name] is None}
    return (
        new
        | removal
        | {"files_stamp": old["files_stamp"]}
        | kept
        | {"params": merge_params(new["params"], old["params"])}
    )


def _tombstone(path: str, frame: int) -> Row:
    return {"path": path, "frame": frame}
