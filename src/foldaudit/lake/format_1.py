"""Lakes of format 1: reading one as it is, and turning it into format 2."""

import polars as pl
import pyarrow as pa
import pyarrow.dataset as ds

from foldaudit.lake import tables
from foldaudit.lake.columns import arrow_type
from foldaudit.lake.store import CHECKED_PARQUET, Lake

FRAME_LEDGER = "frame_ledger"
_FRAME_COLUMNS = (
    "path frame structure_id trace_id has_plddt folder tag is_named is_alias files_stamp job "
    "network seed sample recycle rank is_relaxed is_experimental ptm iptm ranking_score weights "
    "params"
)
_FRAME = ["path", "frame"]
# Format 1 kept no times. What was gone is taken to have gone before the rest came, and not in the
# same search, which would read as a move.
_GONE_SEEN_IN, _GONE_LOST_IN, _PRESENT_SEEN_IN = 1, 2, 3


def migrate(lake: Lake) -> None:
    """Turn the ledgers into sightings. The last commit does all of it, so a kill undoes nothing.

    The old ledger's parts leave with the next compaction.
    """
    # Their key has changed, and a run makes them again.
    lake.drop(lake.parts(tables.MEASUREMENTS))
    files = _read(lake, "file_ledger", "path source stamp status").unique("path", keep="last")
    frames = ledger_frames(lake).join(files, on="path", how="left", maintain_order="left")
    gone = lake.read(tables.FILES).filter(~pl.col("is_present")).select("path").sort("path")
    models = lake.read(tables.MODELS, [*tables.MODELS.key, *_FRAME])
    counted = frames.join(models, on=_FRAME, maintain_order="right")
    run = ["trace_id", "network", "seed", "recycle"]
    staying = counted.select(*run, is_local=True).unique()
    removals = (
        frames.filter(pl.col("structure_id").is_null())
        .join(staying, on=run, how="left", nulls_equal=True, maintain_order="left")
        .with_columns(pl.col("is_local").fill_null(False))
    )
    rows = {
        # The readers are newer than format 1, so every file is read again anyway.
        tables.FILE_LEDGER: tables.FILE_LEDGER.from_rows([]),
        tables.SIGHTINGS: _sightings(frames, gone["path"]),
        tables.ABSENCES: gone.with_columns(lost_in=_GONE_LOST_IN, back_in=pl.lit(None, pl.Int32)),
        tables.REMOVALS: removals,
        tables.CARRIED_IDS: counted,
    }
    lake.commit(replace=rows, format_version=2, n_searches=_PRESENT_SEEN_IN)


def ledger_frames(lake: Lake) -> pl.DataFrame:
    """Return the frames in force. One that the user removed has no `structure_id`."""
    ledger = _read(lake, FRAME_LEDGER, _FRAME_COLUMNS)
    return ledger.unique(_FRAME, keep="last").drop_nulls("trace_id").sort(_FRAME)


def state_specs(lake: Lake) -> pl.DataFrame:
    """Return each state's reference and region, as `measurement_specs` names their columns."""
    states = _read(lake, "reference_states", "target state gauge_id")
    gauges = _read(lake, "gauges", "gauge_id structure_id chain anchored_region").unique()
    specs = states.join(gauges, on="gauge_id")
    return specs.rename({"state": "spec_label", "gauge_id": "reference_id"})


def _sightings(frames: pl.DataFrame, gone: pl.Series) -> pl.DataFrame:
    """Give a frame a second reading if its side files changed after its metadata was taken."""
    stamp = pl.col("stamp").str.split(" ").list
    first = frames.with_columns(
        read_batch=pl.lit(0),
        search=pl.when(pl.col("path").is_in(gone.implode()))
        .then(_GONE_SEEN_IN)
        .otherwise(_PRESENT_SEEN_IN),
        reader=stamp.first(),
        file_hash=pl.lit(None, pl.String),
        is_in_archive=(pl.col("path") != pl.col("source")).fill_null(False),
    )
    has_changed = (pl.col("status") == "ingested") & (stamp.last() != pl.col("files_stamp"))
    second = first.filter(has_changed.any().over("path"))
    return pl.concat([first, second.with_columns(read_batch=pl.lit(1), files_stamp=stamp.last())])


def _read(lake: Lake, table: str, columns: str) -> pl.DataFrame:
    dropped = ("source", "gauge_id")
    schema = pa.schema((c, pa.string() if c in dropped else arrow_type(c)) for c in columns.split())
    paths = [str(lake.root / part.path) for part in lake.manifest.parts if part.table == table]
    return pl.DataFrame(ds.dataset(paths, schema, CHECKED_PARQUET).to_table())
