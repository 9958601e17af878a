"""One prediction counts once, however many files hold it. docs/counting.md has the rules.

A *prediction* here is all that the files can't tell apart. It is several *models* while several
jobs hold it, or if the study gives its places different settings.
"""

import polars as pl

from foldaudit.pipeline.models.relaxation import NAME
from foldaudit.pipeline.models.side_facts import CIRCUMSTANCES, DETAILS, completed
from foldaudit.sources.archives import ARCHIVE_SUFFIX
from foldaudit.sources.predictors.metadata import NO_PARAMS

MODEL = ("method", "model")

_COORDINATES = ("origin", "recycle")
_IS_ORIGINAL = pl.col("is_named") & ~pl.col("is_alias")


def identify_predictions(sightings: pl.DataFrame) -> pl.DataFrame:
    """Number each `sighting` and each `prediction`, eldest first, and share their side facts."""
    sightings = sightings.with_row_index("sighting")
    is_shared = pl.col("origin").is_duplicated()
    alone = sightings.filter(~is_shared).with_columns(prediction="sighting")
    # A relaxed file may come after a later job has overwritten the folder's settings.
    unrelaxed = pl.col("params").filter(pl.col("content") == pl.col("origin")).first()
    as_unrelaxed = pl.when(pl.col("content") != pl.col("origin")).then(
        unrelaxed.over("origin", *NAME)
    )
    shared = sightings.filter(is_shared).with_columns(params=pl.coalesce(as_unrelaxed, "params"))
    shared = completed(shared, CIRCUMSTANCES, [*_COORDINATES, "tag"], _COORDINATES).with_columns(
        prediction=pl.col("sighting").min().over(*_COORDINATES, *CIRCUMSTANCES)
    )
    shared = completed(shared, DETAILS, ["prediction", "content", "is_alias"])
    # HelixFold3 gives the rank only in the name of the copy.
    shared = completed(shared, ["rank"], ["prediction", "content", "folder"])
    return pl.concat([alone, shared]).sort("sighting")


def mark_snapshots(frames: pl.DataFrame) -> pl.DataFrame:
    """Add `is_snapshot`. Where only recycle snapshots exist, the last one is the model."""
    recycle = pl.col("recycle")
    if frames["recycle"].is_null().all():
        return frames.with_columns(is_snapshot=False)
    run = ("method", "folder", "tag", "frame")
    is_last = ~recycle.is_null().any().over(run) & (recycle == recycle.max().over(run))
    return frames.with_columns(is_snapshot=recycle.is_not_null() & ~is_last).with_columns(
        pl.col("is_snapshot").any().over("method", "prediction")
    )


def identify_models(frames: pl.DataFrame) -> pl.DataFrame:
    """Add `model`, the number of its eldest sighting, to a row per sighting and entry."""
    frames = frames.sort("sighting", "entry")
    is_shared = pl.col("sighting").n_unique().over("prediction") > 1
    alone = frames.filter(~is_shared).with_columns(model="sighting")
    return pl.concat([alone, _join_holders(frames.filter(is_shared))])


def _join_holders(frames: pl.DataFrame) -> pl.DataFrame:
    name = ("prediction", "tag", "frame")
    folder_name = (
        pl.col("folder").str.extract(r"([^/]*)$").str.replace(f"(?i){ARCHIVE_SUFFIX}$", "")
    )
    holder = {
        "_job": pl.coalesce("job", folder_name),
        "_given": pl.col("entry_params").first().over("sighting").replace(NO_PARAMS, None),
    }
    # An archive's own name says nothing against its unpacked copy.
    is_unpacked = pl.col("is_in_archive") & (~pl.col("is_in_archive")).any().over(*name, "method")
    # ranked_0.pdb or best.pdb is a copy of a file whose name says more, in its folder if it can be.
    original = pl.col("model").filter(_IS_ORIGINAL).min()
    copied = (original.over("method", "prediction", *place) for place in (["folder"], []))
    return (
        frames.with_columns(**{key: pl.when(~is_unpacked).then(v) for key, v in holder.items()})
        .pipe(completed, list(holder), [*name, "method"], name)
        .with_columns(model=pl.col("sighting").min().over(*name, *holder))
        .with_columns(pl.col("model").min().over(*name, "folder"))
        .with_columns(
            model=pl.when(_IS_ORIGINAL).then("model").otherwise(pl.coalesce(*copied, "model"))
        )
        .drop(*holder)
    )
