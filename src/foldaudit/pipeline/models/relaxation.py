"""Which unrelaxed model a relaxed one came from: names propose it, and geometry confirms it."""

from collections.abc import Iterator

import polars as pl

from foldaudit._base.progress import Progress
from foldaudit.lake.structure_index import locate_structures
from foldaudit.lake.tables import RELAXATIONS
from foldaudit.pipeline.context import RunContext
from foldaudit.pipeline.models.relaxation_batches import RelaxationTask, measure_relaxations
from foldaudit.pipeline.models.sightings import IS_PRESENT

# In Å. Amber moves the CA atoms of real models by 0.1 to 0.2, and leaves the molecule in place.
# Two of ColabFold's RfaH models come within 0.25 when superposed, but in place not within 0.77.
_FARTHEST_IN_PLACE = 0.5
# A freer relaxation moves it more. It still carries the pLDDT over, or writes none.
_FARTHEST_FITTED = 1.5
_PAIRS_PER_BATCH = 2_000

NAME = ("folder", "tag", "recycle", "frame")  # a file's name, less its rank and relaxation


def with_origins(context: RunContext, sightings: pl.DataFrame) -> pl.DataFrame:
    """Add `origin`: the content that a sighting was relaxed from, or else its own."""
    pairs = _proposed_pairs(sightings)
    measured = _measured(context, pairs.select(RELAXATIONS.key).drop_nulls().unique())
    is_close = (pl.col("rmsd_in_place") <= _FARTHEST_IN_PLACE) | (
        pl.col("is_plddt_kept") & (pl.col("rmsd_fitted") <= _FARTHEST_FITTED)
    )
    # A removed model's atoms are gone. Its name decides, while both files lie side by side.
    is_confirmed = pl.when("is_measured").then(is_close).otherwise("is_side_by_side")
    origins = (
        pairs.join(measured.with_columns(is_measured=True), on=RELAXATIONS.key, how="left")
        .filter(is_confirmed)
        .sort(~pl.col("is_plddt_kept"), "rmsd_in_place", "origin", nulls_last=True)
        .unique("content", keep="first")
        .select("content", "origin")
    )
    sightings = sightings.join(origins, on="content", how="left", maintain_order="left")
    return sightings.with_columns(origin=pl.coalesce("origin", "content"))


def _proposed_pairs(sightings: pl.DataFrame) -> pl.DataFrame:
    own = sightings.select(
        *NAME, "content", "structure_id", "rank", "is_relaxed", "is_alias", is_present=IS_PRESENT
    )
    unrelaxed = own.filter(~pl.col("is_relaxed"))
    altered = own.join(unrelaxed, on="content", how="anti")
    relaxed = altered.filter("is_relaxed")
    # ranked_N may be the only relaxed file, and says at most its rank of where it came from.
    aliases = altered.filter("is_alias").join(relaxed, on="content", how="anti")
    partners = unrelaxed.select(
        *NAME, origin="content", unrelaxed_id="structure_id", its_rank="rank", is_there="is_present"
    )
    place = ["folder", "recycle", "frame"]
    ranked = partners.drop_nulls("its_rank").with_columns(rank="its_rank")
    pairs = [
        relaxed.join(partners, on=NAME, nulls_equal=True),
        aliases.join(ranked, on=[*place, "rank"], nulls_equal=True),
        aliases.join(partners.filter(pl.col("its_rank").is_null()), on=place, nulls_equal=True),
    ]
    is_same_name = ~pl.col("is_alias") & pl.col("rank").eq_missing(pl.col("its_rank"))
    is_side_by_side = is_same_name & pl.col("is_present") & pl.col("is_there")
    return pl.concat(
        each.select("content", "origin", *RELAXATIONS.key, is_side_by_side=is_side_by_side)
        for each in pairs
    )


def _measured(context: RunContext, pairs: pl.DataFrame) -> pl.DataFrame:
    """Return `relaxations`, after adding those of these pairs that it lacks."""
    lake = context.lake
    missing = pairs.join(lake.read(RELAXATIONS), on=RELAXATIONS.key, how="anti")
    if len(missing):
        located = locate_structures(lake)
        missing = (
            missing.join(located, on="structure_id")
            .join(located, left_on="unrelaxed_id", right_on="structure_id", suffix="_unrelaxed")
            .sort("part", "part_unrelaxed", *RELAXATIONS.key)
        )
        progress = Progress("Comparing", len(missing), "relaxed model")
        for rows in context.workers.run(measure_relaxations, _tasks(context, missing, located)):
            lake.commit(append={RELAXATIONS: rows})
            progress.advance(len(rows))
    return lake.read(RELAXATIONS)


def _tasks(
    context: RunContext, pairs: pl.DataFrame, located: pl.DataFrame
) -> Iterator[RelaxationTask]:
    for batch in pairs.select(RELAXATIONS.key).iter_slices(_PAIRS_PER_BATCH):
        is_needed = pl.col("structure_id").is_in(pl.concat(batch.get_columns()).implode())
        parts = located.filter(is_needed).group_by("part").agg("structure_id")
        yield RelaxationTask(batch.rows(), {context.lake.root / p: ids for p, ids in parts.rows()})
