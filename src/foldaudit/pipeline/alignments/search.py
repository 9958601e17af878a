"""Aligning stored sequences with the targets', each pair only once.

A *panel* is a set of target sequences that were searched with together. A sequence has rows for
every panel that it has met, if only a NULL one.
"""

import polars as pl
import pyarrow.dataset as ds

from foldaudit._base.batching import batched
from foldaudit._base.fingerprints import fingerprint
from foldaudit._base.progress import Progress
from foldaudit.lake.store import Lake
from foldaudit.lake.structures import sequence_id
from foldaudit.lake.tables import ALIGNMENTS, PANELS, Table
from foldaudit.pipeline.alignments.batches import AlignTask, align_batch
from foldaudit.pipeline.context import RunContext
from foldaudit.pipeline.rule_columns import rule_of_target
from foldaudit.structures.alignment import aligner_version
from foldaudit.study.loading import Study

_BATCH_RESIDUES = (10_000, 1_000_000)


def find_alignments(
    context: RunContext, targets: pl.DataFrame, table: Table, ids: pl.Series
) -> pl.DataFrame:
    """Return the alignments of sequences with the targets that they resemble.

    Parameters
    ----------
    targets
        Each has a `sequence`. Its other columns are joined to its alignments.
    table, ids
        Where the sequences are stored, and the `sequence_id` of those to align.
    """
    lake, targets = context.lake, with_sequence_ids(targets)
    panels = live_panels(lake, targets)
    met = lake.read(ALIGNMENTS, ["sequence_id", "panel_id"]).unique().sort("panel_id")
    met = met.join(panels, on="panel_id", how="semi", maintain_order="left")
    wanted = ids.unique().to_frame("sequence_id")
    histories = wanted.join(
        met.group_by("sequence_id").agg("panel_id"), on="sequence_id", how="left"
    )
    for (history,), group in histories.group_by("panel_id"):
        done = panels.filter(pl.col("panel_id").is_in(history or []))
        missing = targets.join(done, on="target_sequence_id", how="anti")["sequence"]
        if len(missing):
            _align(context, sorted(set(missing)), table, group["sequence_id"])
    return (
        lake.read(ALIGNMENTS, where=ds.field("target_sequence_id").is_valid())
        .join(live_panels(lake, targets), on=PANELS.key, how="semi")
        .unique(["sequence_id", "target_sequence_id"])
        .join(wanted, on="sequence_id")
        .join(targets.drop("sequence"), on="target_sequence_id")
    )


def is_long_enough(study: Study) -> pl.Expr:
    """A target shorter than the usual minimum must align from end to end."""
    return pl.col("n_aligned") >= pl.min_horizontal(
        rule_of_target(study, "match_residues"), "length"
    )


def live_panels(lake: Lake, targets: pl.DataFrame) -> pl.DataFrame:
    """Return the rows of `panels` that are of these targets, and of today's aligner."""
    panels = lake.read(PANELS).filter(pl.col("aligner_version") == aligner_version())
    return panels.join(with_sequence_ids(targets), on="target_sequence_id", how="semi")


def with_sequence_ids(targets: pl.DataFrame) -> pl.DataFrame:
    ids = pl.Series([sequence_id(sequence) for sequence in targets["sequence"]], dtype=pl.String)
    return targets.with_columns(target_sequence_id=ids, length=pl.col("sequence").str.len_bytes())


def _align(context: RunContext, targets: list[str], table: Table, ids: pl.Series) -> None:
    lake, version = context.lake, aligner_version()
    panel = {"panel_id": fingerprint(version, *targets), "aligner_version": version}
    members = [panel | {"target_sequence_id": sequence_id(target)} for target in targets]
    lake.commit(append={PANELS: PANELS.from_rows(members)})
    scanner = lake.dataset(table).scanner(
        ["sequence"], ds.field("sequence_id").isin(ids.to_arrow())
    )
    distinct = {each for batch in scanner.to_batches() for each in batch[0].unique().to_pylist()}
    # The aligner fills its vector lanes best with sequences of like length.
    sequences = sorted(distinct, key=lambda sequence: (len(sequence), sequence))
    size = context.workers.batch_size(sum(map(len, sequences)), *_BATCH_RESIDUES)
    tasks = (AlignTask(panel["panel_id"], targets, b) for b in batched(sequences, len, size))
    progress = Progress("Aligning", len(sequences), "sequence")
    for count, rows in context.workers.run(align_batch, tasks):
        lake.commit(append={ALIGNMENTS: rows})
        progress.advance(count)
