"""Which target each chain belongs to, by name and by sequence."""

import polars as pl
import pyarrow.dataset as ds

from foldaudit.batching import batched
from foldaudit.fingerprints import fingerprint, logic_version
from foldaudit.lake import tables
from foldaudit.lake.store import Lake
from foldaudit.lake.structures import sequence_id
from foldaudit.progress import Progress
from foldaudit.scoring.batches import AlignTask, align_batch
from foldaudit.session import Session
from foldaudit.study.schema import Rules

_BATCH_RESIDUES = (2_000, 200_000)


def target_sequences(lake: Lake) -> pl.DataFrame:
    """Return a row per target and sequence that stands for it: its own, and each state's."""
    listed = (
        lake.read(t, ["target", "sequence"]) for t in (tables.TARGETS, tables.REFERENCE_STATES)
    )
    rows = pl.concat(listed).drop_nulls().unique(maintain_order=True)
    ids = pl.Series([sequence_id(sequence) for sequence in rows["sequence"]], dtype=pl.String)
    return rows.with_columns(target_sequence_id=ids, length=pl.col("sequence").str.len_bytes())


def panel_id(lake: Lake) -> str:
    """Identify the set of target sequences, and the aligner that searches it."""
    aligner = logic_version("structures/alignment.py", libraries=("pyopal",))
    return fingerprint(aligner, *sorted(set(target_sequences(lake)["sequence"])))


def find_hits(session: Session, sequence_ids: pl.Series) -> pl.DataFrame:
    """Return each sequence's best alignment with each target, aligning only what is new."""
    lake, panel = session.lake, panel_id(session.lake)
    targets = target_sequences(lake)
    in_panel = ds.field("panel_id") == panel
    aligned = lake.read(tables.ALIGNMENTS, ["sequence_id"], in_panel)["sequence_id"]
    new = sequence_ids.filter(~sequence_ids.is_in(aligned.implode())).unique()
    if len(new):
        _align(session, panel, sorted(set(targets["sequence"])), new)
    return (
        lake.read(tables.ALIGNMENTS, where=in_panel)
        .join(targets.drop("sequence"), on="target_sequence_id")
        .with_columns(
            identity=pl.col("n_identical") / pl.col("n_aligned"),
            coverage=pl.col("n_aligned") / pl.col("length"),
        )
    )


def match_chains(chains: pl.DataFrame, hits: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Match chains with targets.

    Parameters
    ----------
    chains
        `structure_id`, `chain`, `sequence_id`, and `named`: the target, or NULL to go by sequence.

    Returns
    -------
    The matching rows of `chains`, with `target`, `identity` and `coverage`.
    """
    # A target shorter than the usual minimum must align from end to end.
    is_long = pl.col("n_aligned") >= pl.min_horizontal(rules.match_residues, "length")
    hits = (
        hits.filter(is_long)
        .with_columns(is_close=pl.col("identity") >= rules.match_identity)
        .sort("is_close", "n_identical", "identity", "coverage", descending=True)
        .unique(["sequence_id", "target"], keep="first", maintain_order=True)
    )
    is_best = pl.col("n_identical") == pl.col("n_identical").max().over("sequence_id")
    by_sequence = chains.filter(pl.col("named").is_null()).join(
        hits.filter("is_close").filter(is_best), on="sequence_id"
    )
    related = hits.filter(pl.col("is_close") | (pl.col("evalue") < rules.match_evalue))
    # A distant homolog is scored, but not where it is the partner of the target itself.
    by_name = (
        chains.with_columns(target="named")
        .join(related, on=["sequence_id", "target"])
        .filter(pl.col("is_close") | ~pl.col("is_close").any().over("structure_id", "target"))
    )
    columns = [*chains.columns, "target", "identity", "coverage"]
    return pl.concat([by_sequence.select(columns), by_name.select(columns)])


def _align(session: Session, panel: str, targets: list[str], ids: pl.Series) -> None:
    scanner = session.lake.dataset(tables.CHAINS).scanner(
        ["sequence"], ds.field("sequence_id").isin(ids.to_arrow())
    )
    sequences = sorted(
        {s for b in scanner.to_batches() for s in b["sequence"].unique().to_pylist()}
    )
    size = session.workers.batch_size(sum(map(len, sequences)), *_BATCH_RESIDUES)
    tasks = (AlignTask(panel, targets, batch) for batch in batched(sequences, len, size))
    progress = Progress("Aligning", len(sequences), "sequence")
    for count, rows in session.workers.run(align_batch, tasks):
        session.lake.commit(append={tables.ALIGNMENTS: rows})
        progress.advance(count)
