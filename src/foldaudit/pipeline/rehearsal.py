"""What would stop a run, found without writing anything. Each function raises as the run would."""

import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

import polars as pl
import pyarrow as pa

from foldaudit._base.batching import batched
from foldaudit.lake import tables
from foldaudit.lake.paths import MANIFEST_FILE
from foldaudit.lake.repair import require_mendable
from foldaudit.lake.store import Lake
from foldaudit.lake.verification import misshapen_parts
from foldaudit.pipeline.alignments.batches import AlignTask, align_batch
from foldaudit.pipeline.alignments.search import with_sequence_ids
from foldaudit.pipeline.models.labels import label_paths
from foldaudit.pipeline.models.matching import match_chains, target_sequences_of, with_named_targets
from foldaudit.pipeline.models.non_predictions import is_unwanted_experiment
from foldaudit.pipeline.ownership import require_own_lake
from foldaudit.pipeline.preview import stored_frames
from foldaudit.pipeline.target_rows import target_tables
from foldaudit.sources.archives import is_archive
from foldaudit.sources.predictors.naming import name_model
from foldaudit.sources.predictors.ptm_tables import with_listed_ptms
from foldaudit.sources.predictors.reading import ReadTask, read_batch
from foldaudit.study.loading import Study
from foldaudit.study.resolution import ResolvedTarget
from foldaudit.warehouse.user_tables import read_user_tables
from foldaudit.workers.cluster import Cluster

_FILES_AT_A_TIME = 10
_CHAIN = ["structure_id", "chain", "sequence_id", "sequence", "chain_trace_id"]


def rehearse(study: Study, targets: list[ResolvedTarget], stamps: dict[str, str]) -> None:
    """`stamps` are those of the predictions on disk."""
    lake = Lake(study.lake)
    require_own_lake(study, lake)
    require_mendable(lake, misshapen_parts(lake.root, lake.manifest))
    read_user_tables(study)
    stored = stored_frames(lake)
    _rehearse_ptm_tables(study, [*stamps, *stored["path"]])
    if study.settings.scheduler:
        Cluster(study.settings.scheduler, lake.root / MANIFEST_FILE).close()
    if study.settings.predictions:
        _require_a_match(study, targets, _chains(study, lake, stored, stamps))
    elif not study.settings.pdb.folders and not study.settings.pdb.rcsb:
        raise study.error("there is nothing to measure. Add a [[predictions]] entry, or [pdb]")


def _rehearse_ptm_tables(study: Study, paths: list[str]) -> None:
    if not any(entry.ptm_table for entry in study.settings.predictions):
        return
    labels = label_paths(study, pl.Series(paths, dtype=pl.String).unique())
    jobs = pl.Series(
        [name_model(path).metadata()["job"] for path in labels["path"]], dtype=pl.String
    )
    models = labels.with_columns(
        job=jobs,
        template=pl.col("entry_params").str.json_path_match("$.template"),
        ptm=pl.lit(None, pl.Float64),
    )
    # The names in an archive aren't known before it is read.
    packed = {entry for entry, path in labels["entry", "path"].rows() if is_archive(path)}
    with_listed_ptms(study, models.filter(~pl.col("entry").is_in(packed)))


def _chains(
    study: Study, lake: Lake, stored: pl.DataFrame, stamps: dict[str, str]
) -> Iterator[pl.DataFrame]:
    """Yield chains with their `path`: the lake's, and then those on disk, a few files at a time."""
    yield stored.join(lake.read(tables.CHAINS, _CHAIN), on="structure_id")
    paths = random.Random(0).sample(list(stamps), len(stamps))
    for batch in batched(paths, lambda _: 1, _FILES_AT_A_TIME):
        with tempfile.TemporaryDirectory() as scratch:
            own = {path: stamps[path] for path in batch}
            result = read_batch(ReadTask(Path(scratch), study.file.parent, own))
        if result.written:
            chains = pl.DataFrame(pa.concat_tables(rows for _, rows in result.written))
            frames = pl.DataFrame(result.frames, stored.schema)
            yield frames.join(chains.select(_CHAIN), on="structure_id")


def _require_a_match(
    study: Study, targets: list[ResolvedTarget], batches: Iterator[pl.DataFrame]
) -> None:
    """Read until one chain matches a target, which is nearly always in the first few files."""
    rows = {table: pl.DataFrame(each) for table, each in target_tables(study, targets).items()}
    own, states = rows[tables.TARGETS], rows[tables.REFERENCE_STATES]
    sequences = with_sequence_ids(target_sequences_of(own, states))
    references = pl.concat(each.select("chain_trace_id") for each in (own, states))
    for chains in batches:
        labelled = chains.join(label_paths(study, chains["path"].unique()), on="path")
        predicted = labelled.join(references, on="chain_trace_id", how="anti")
        predicted = predicted.filter(~is_unwanted_experiment(study))
        if predicted.is_empty():
            continue
        task = AlignTask("", list(set(sequences["sequence"])), list(set(predicted["sequence"])))
        alignments = pl.DataFrame(align_batch(task)[1]).join(
            sequences.drop("sequence"), on="target_sequence_id"
        )
        if len(match_chains(with_named_targets(predicted, study), alignments, study)):
            return
    raise study.error(
        "nothing matches a target: no readable file holds a prediction of its sequence"
    )
