"""An entry's `confidence`: scoring a model with its B-factor column read as the study says.

The restated structure is made from the stored one, so it needs no file.
"""

import polars as pl

from foldaudit.lake.store import Lake
from foldaudit.lake.structure_index import StoredStructures, load_structures, stored_ids
from foldaudit.lake.structures import StructureWriter
from foldaudit.lake.tables import CHAINS, RESTATEMENTS
from foldaudit.structures.plddt import with_confidence
from foldaudit.study.loading import Study

_STRUCTURES_PER_COMMIT = 5_000


def with_stated_confidence(study: Study, lake: Lake, models: pl.DataFrame) -> pl.DataFrame:
    """Give each model of an entry with `confidence` the `structure_id` of its restatement."""
    entries = enumerate(study.settings.predictions)
    stated = {number: entry.confidence for number, entry in entries if entry.confidence}
    if not stated:
        return models
    # An experiment among the predictions has B-factors, whatever theirs are.
    is_restated = pl.col("is_stored") & ~pl.col("is_experimental").fill_null(False)
    own = pl.col("entry").replace_strict(stated, default=None, return_dtype=pl.String)
    models = models.with_columns(stated_confidence=pl.when(is_restated).then(own))
    wanted = models.select(RESTATEMENTS.key).drop_nulls().unique()
    missing = wanted.join(_stored_restatements(lake), on=RESTATEMENTS.key, how="anti")
    for batch in missing.sort(RESTATEMENTS.key).iter_slices(_STRUCTURES_PER_COMMIT):
        _restate(lake, batch)
    return (
        models.join(_stored_restatements(lake), on=RESTATEMENTS.key, how="left")
        .with_columns(structure_id=pl.coalesce("restated_id", "structure_id"))
        .drop("stated_confidence", "restated_id")
    )


def with_restatements(lake: Lake, retired: pl.DataFrame, sighted: pl.DataFrame) -> pl.DataFrame:
    """Retire each restatement with the structure that it was made from, unless a file holds it."""
    restated = (
        lake.read(RESTATEMENTS)
        .join(retired, on="structure_id", how="left")
        .group_by("restated_id")
        .agg(is_retired=pl.col("is_removed").is_not_null().all(), is_removed=pl.any("is_removed"))
        .filter("is_retired")
        .select(structure_id="restated_id", is_removed="is_removed")
        .join(sighted, on="structure_id", how="anti")
    )
    return pl.concat([retired, restated]).sort("structure_id")


def _stored_restatements(lake: Lake) -> pl.DataFrame:
    is_stored = pl.col("restated_id").is_in(stored_ids(lake).implode())
    return lake.latest(RESTATEMENTS).filter(is_stored)


def _restate(lake: Lake, wanted: pl.DataFrame) -> None:
    stored = StoredStructures(lake)
    writer = StructureWriter(lake.root, stored.ids)
    confidences = dict(wanted.group_by("structure_id").agg("stated_confidence").rows())
    rows = []
    for structure in load_structures(lake, confidences):
        for confidence in confidences[structure.id]:
            writer.add(restated := with_confidence(structure, confidence))
            key = {"structure_id": structure.id, "stated_confidence": confidence}
            rows.append(key | {"restated_id": restated.id})
    parts, chains = stored.admit(writer.finish())
    lake.commit(written=parts, append={CHAINS: chains, RESTATEMENTS: RESTATEMENTS.from_rows(rows)})
