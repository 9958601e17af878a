"""The `files` table: what became of every file, and why."""

import polars as pl

from foldaudit.lake.tables import FILES
from foldaudit.sources.outcomes import Outcome

_STATUS_ORDER = pl.Enum(["ingested", "copy", "skipped"])
_OUTSIDE_PATTERN = "the entry's path pattern doesn't match it"
_KEPT = "; the model read from it earlier is kept"


def account_for_files(
    files: pl.DataFrame, frames: pl.DataFrame, passed_over: dict[str, Outcome]
) -> pl.DataFrame:
    """List the files that are there, and the vanished ones whose models the study still uses.

    Parameters
    ----------
    files
        The file ledger, with `is_present`.
    frames
        A row per frame and label, with its `status` and `reason`.
    passed_over
        What was found and not read.
    """
    by_frames = (
        frames.sort(pl.col("status").cast(_STATUS_ORDER), "reason")
        .unique("path", keep="first")
        .select("path", frame_status="status", frame_reason="reason")
    )
    unread = pl.DataFrame(
        [(path, *outcome, False, True) for path, outcome in passed_over.items()],
        schema=pl.Schema(FILES.schema),
        orient="row",
    )
    present = files.filter("is_present").select(FILES.columns)
    listed = pl.concat([unread, present]).unique("path", keep="first")
    has_frames = pl.col("frame_status").is_not_null()
    # A vanished file is known only by its frames.
    is_sound = (pl.col("status") == "ingested").fill_null(True)
    holds_models = is_sound & ~pl.col("is_archive").fill_null(False)
    is_kept = (pl.col("frame_status") == "ingested").fill_null(False)
    file_of_frame = pl.col("path").str.extract(r"(?s)^(.*)#\d+$").fill_null("")
    return (
        listed.join(by_frames, on="path", how="full", coalesce=True)
        .select(
            "path",
            status=pl.when(holds_models)
            .then(pl.col("frame_status").fill_null("skipped"))
            .otherwise("status"),
            reason=pl.when(holds_models & has_frames)
            .then("frame_reason")
            .when(holds_models)
            .then(pl.lit(_OUTSIDE_PATTERN))
            .when(is_kept)
            .then(pl.col("reason") + _KEPT)
            .otherwise("reason"),
            is_archive=pl.col("is_archive").fill_null(False),
            is_present=pl.col("is_present").fill_null(
                file_of_frame.is_in(present["path"].implode())
            ),
        )
        .sort("path")
    )
