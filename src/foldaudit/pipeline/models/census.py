"""The study's models, as a pure function of the lake's sightings and the study's entries."""

from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

from foldaudit.lake import tables
from foldaudit.lake.structure_index import stored_ids
from foldaudit.pipeline.context import RunContext
from foldaudit.pipeline.models import identity
from foldaudit.pipeline.models.confidence import with_restatements, with_stated_confidence
from foldaudit.pipeline.models.identity import MODEL
from foldaudit.pipeline.models.labels import LABELS, label_paths
from foldaudit.pipeline.models.model_ids import assign_ids
from foldaudit.pipeline.models.non_predictions import (
    asks_for_experiments,
    is_unwanted_experiment,
    why_not_a_prediction,
)
from foldaudit.pipeline.models.relaxation import NAME, with_origins
from foldaudit.pipeline.models.repeated_trajectories import repeated_trajectories
from foldaudit.pipeline.models.side_facts import SIGHTING
from foldaudit.pipeline.models.sightings import (
    IS_PRESENT,
    fold_readings,
    load_readings,
    with_contents,
)
from foldaudit.pipeline.models.succession import mark_followed, mark_superseded
from foldaudit.sources.predictors.metadata import NO_PARAMS

# Which of a model's files is scored. The relaxed one is, as in the paper.
_PREFERENCE = (
    pl.col("is_stored"),
    ~pl.col("is_alias"),
    pl.col("is_relaxed").fill_null(False),
    ~pl.col("is_followed"),
    pl.col("is_named"),
    IS_PRESENT,
    ~pl.col("is_in_archive"),
    pl.col("rank").is_not_null(),
    pl.col("has_scores"),
    pl.col("has_settings"),
)


@dataclass(frozen=True)
class Census:
    """What became of every sighting.

    Parameters
    ----------
    frames
        A row per sighting and entry that labels it. `model` is NULL where it holds none.
    models
        A row per method and model: its scored sighting, with `model_id`.
    non_predictions
        `path`, `status` and `reason` of the files that hold no prediction, or a repeated run.
    retired
        The rows of `retired_structures`.
    """

    frames: pl.DataFrame
    models: pl.DataFrame
    non_predictions: pl.DataFrame
    retired: pl.DataFrame


def take_census(context: RunContext, passed_over: Iterable[str] = ()) -> Census:
    """Apply the rules of docs/counting.md. `passed_over` are files that were found and not read."""
    study, lake = context.study, context.lake
    readings = load_readings(lake)
    removals, carried = (
        with_contents(lake.read(table), readings) for table in (tables.REMOVALS, tables.CARRIED_IDS)
    )
    sighted = readings.select("structure_id").drop_nulls().unique()
    sightings = fold_readings(lake, readings)
    del readings
    labels = label_paths(study, sightings["path"].unique().sort())
    repeats = repeated_trajectories(lake, labels, sightings)
    labels = labels.join(repeats, on=["path", "method"], how="anti", maintain_order="left")
    asked_for = labels.filter(asks_for_experiments(study))["path"]
    is_experiment = pl.col("is_experimental") & ~pl.col("path").is_in(asked_for.implode())
    reason = why_not_a_prediction(lake, sightings, passed_over, is_experiment)
    sightings = sightings.with_columns(reason=reason)
    others = sightings.filter(pl.col("reason").is_not_null())
    sightings = (
        with_origins(context, sightings.filter(pl.col("reason").is_null()).drop("reason"))
        .with_columns(
            is_stored=pl.col("structure_id").is_in(stored_ids(lake).implode()).fill_null(False),
            is_on_disk=IS_PRESENT,
            has_scores=pl.col("ptm").is_not_null(),
            has_settings=pl.col("params") != NO_PARAMS,
        )
        .pipe(identity.identify_predictions)
        .pipe(mark_superseded)
        .pipe(_mark_removed, removals)
    )
    frames = sightings.join(labels, on="path").filter(~is_unwanted_experiment(study))
    frames = frames.pipe(identity.mark_snapshots).pipe(mark_followed).pipe(_with_models)
    members = frames.drop_nulls("model")
    # Removed models are given their ids too, so that none passes to a model that stays.
    models = assign_ids(_scored(members), members.select(*MODEL, "sighting"), sightings, carried)
    frames = frames.with_columns(model=pl.when(~pl.col("is_removed")).then("model"))
    is_last_seen = pl.col("lost_in") == pl.col("lost_in").max().over("content")
    skipped = others.filter(is_last_seen, ~pl.col("is_overwritten"))
    skipped = skipped.join(labels, on="path", how="semi")
    same_samples = pl.format("the same samples as {}", "original")
    non_predictions = [
        skipped.select(_path_or_frame(skipped, sightings), "reason", status=pl.lit("skipped")),
        repeats.select("path", reason=same_samples, status=pl.lit("copy")),
    ]
    return Census(
        frames,
        with_stated_confidence(study, lake, models.filter(~pl.col("is_removed"))),
        pl.concat(non_predictions),
        with_restatements(lake, _retired(sighted, sightings, frames, others), sighted),
    )


def _path_or_frame(skipped: pl.DataFrame, counted: pl.DataFrame) -> pl.Expr:
    """A frame that is skipped in a file of models is listed by itself, as PATH#FRAME."""
    mixed = counted.join(skipped, on="path", how="semi").filter(~pl.col("is_overwritten"))
    is_mixed = pl.col("path").is_in(mixed["path"].implode())
    return (
        pl.when(is_mixed).then(pl.format("{}#{}", "path", "frame")).otherwise("path").alias("path")
    )


def _mark_removed(sightings: pl.DataFrame, removals: pl.DataFrame) -> pl.DataFrame:
    removed = sightings.join(removals, on=SIGHTING)
    everywhere = removed.filter(~pl.col("is_local"))["prediction"]
    place = ["prediction", *NAME]
    local = sightings.join(removed.filter("is_local"), on=place, how="semi", nulls_equal=True)
    return sightings.with_columns(
        is_removed=pl.col("prediction").is_in(everywhere.implode())
        | pl.col("sighting").is_in(local["sighting"].implode())
    )


def _with_models(frames: pl.DataFrame) -> pl.DataFrame:
    """Add `model`. A followed sighting joins its prediction's eldest, if the method has one."""
    is_out = pl.col("is_superseded") | (pl.col("is_followed") & pl.col("is_removed"))
    holders = identity.identify_models(frames.filter(~is_out, ~pl.col("is_followed")))
    holders = holders.with_columns(pl.col("is_removed").any().over(MODEL))
    staying = holders.select(*MODEL, "prediction", "is_removed").filter(~pl.col("is_removed"))
    eldest = staying.group_by("method", "prediction").agg(pl.col("model").min())
    followed = frames.filter(~is_out, pl.col("is_followed")).join(
        eldest, on=["method", "prediction"], how="left"
    )
    return pl.concat([holders, followed, frames.filter(is_out)], how="diagonal")


def _scored(members: pl.DataFrame) -> pl.DataFrame:
    """Choose each model's file. Its labels come from one that still speaks for it."""
    order = pl.arg_sort_by(*(~wish for wish in _PREFERENCE), "path", "entry").arg_sort()
    ranked = members.with_columns(order=order)
    is_best = pl.col("order") == pl.col("order").min().over(MODEL)
    labels = ranked.select("model", "order", "is_followed", "entry", *LABELS)
    labels = labels.filter(~pl.col("is_followed")).filter(is_best).drop("order", "is_followed")
    return ranked.filter(is_best).drop("order", "entry", *LABELS[1:]).join(labels, on=MODEL)


def _retired(
    sighted: pl.DataFrame, sightings: pl.DataFrame, frames: pl.DataFrame, others: pl.DataFrame
) -> pl.DataFrame:
    """Return the structures that no model needs, nor would if an entry came back to the study."""
    counted = frames.drop_nulls("model")["prediction"]
    # A prediction has ended where its file moved on, and was superseded there.
    is_spent = pl.col("is_followed") & ~pl.col("prediction").is_in(counted.implode())
    spent = frames.filter(is_spent.all().over("sighting"))["sighting"]
    needed = sightings.filter(
        ~pl.col("is_superseded"), ~pl.col("is_removed"), ~pl.col("sighting").is_in(spent.implode())
    )
    kept = pl.concat(each.select("structure_id") for each in (needed, others))
    removed = sightings.filter("is_removed")["structure_id"].drop_nulls()
    return (
        sighted.join(kept, on="structure_id", how="anti")
        .with_columns(is_removed=pl.col("structure_id").is_in(removed.implode()))
        .sort("structure_id")
    )
