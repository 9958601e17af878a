"""Deleting models. A removed frame keeps its row in the ledger, so that no run reads it back."""

from collections.abc import Collection

import polars as pl

from foldaudit.lake.store import Lake
from foldaudit.lake.tables import FILE_LEDGER, FRAME_LEDGER, MODEL_FILES
from foldaudit.pipeline.models.ledger import current_frames


def remove_models(lake: Lake, model_ids: Collection[str]) -> None:
    """Let go of these models' structures, with those of their copies and recycle snapshots."""
    frames = current_frames(lake)
    own = lake.read(MODEL_FILES).filter(pl.col("model_id").is_in(list(model_ids)))
    runs = frames.join(own, on=FRAME_LEDGER.key, how="semi")
    snapshots = frames.drop_nulls("recycle").join(runs, on=["folder", "tag", "frame"], how="semi")
    removed = pl.concat([runs, snapshots]).unique(FRAME_LEDGER.key).sort(FRAME_LEDGER.key)
    lake.commit(append={FRAME_LEDGER: removed.with_columns(structure_id=pl.lit(None, pl.String))})


def restore_models(lake: Lake) -> int:
    """Forget every removal, so that files still on disk are read again. Return how many frames."""
    removed = current_frames(lake).filter(pl.col("structure_id").is_null())
    sources = (
        lake.latest(FILE_LEDGER).join(removed, on="path", how="semi")["source"].unique().sort()
    )
    lake.commit(
        append={
            FRAME_LEDGER: FRAME_LEDGER.from_rows(removed.select(FRAME_LEDGER.key).to_dicts()),
            FILE_LEDGER: FILE_LEDGER.from_rows(
                [{"path": each, "source": each} for each in sources]
            ),
        }
    )
    return len(removed)


def drop_forgotten(frames: pl.DataFrame) -> pl.DataFrame:
    """Drop removed frames that are gone from disk too: a rerun may use their names afresh."""
    is_kept = pl.col("structure_id").is_not_null()
    return frames.filter(is_kept | pl.col("is_present") | is_kept.any().over("trace_id"))
