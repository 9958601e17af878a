"""Ids that come from a model's first sighting, and so survive a move, a new name or new labels."""

from collections import defaultdict
from itertools import count

import polars as pl

from foldaudit._base.fingerprints import fingerprint
from foldaudit.pipeline.models.identity import MODEL
from foldaudit.pipeline.models.side_facts import SIGHTING


def assign_ids(
    models: pl.DataFrame, members: pl.DataFrame, sightings: pl.DataFrame, carried: pl.DataFrame
) -> pl.DataFrame:
    """Add `model_id`.

    Parameters
    ----------
    models
        A row per method and model, with the `prediction` and the `content` that is scored.
    members
        A row per method, model and sighting that holds it.
    sightings
        All of them. One that is no model's member speaks for its prediction's eldest model.
    carried
        The lake's `carried_ids`, with `content`.
    """
    eldest = models.group_by("method", "prediction").agg(pl.col("model").min())
    earlier = sightings.select("sighting", "prediction").join(members, on="sighting", how="anti")
    key = [*MODEL, "sighting"]
    names = sightings.select(
        "sighting",
        *SIGHTING,
        "found_in",
        "recycle",
        "is_alias",
        "is_relaxed",
        name=pl.when("is_named").then("tag").otherwise(pl.lit("")),
    )
    is_carried = pl.col("model_id").is_not_null()
    first = (
        pl.concat([members.select(key), earlier.join(eldest, on="prediction").select(key)])
        .join(names, on="sighting")
        .join(carried.rename({"method": "carried_for"}), on=SIGHTING, how="left")
        .with_columns(is_own=pl.col("carried_for").eq_missing(pl.col("method")))
        .sort(
            ~pl.col("is_own"),
            ~is_carried,
            "found_in",
            "is_alias",
            pl.col("is_relaxed").fill_null(False),
            "sighting",
            "model_id",
        )
        .unique(MODEL, keep="first")
    )
    texts = first.select(
        pl.concat_str("name", "recycle", "content", separator=" ", ignore_nulls=True)
    )
    made = pl.Series([fingerprint(text) for text in texts.to_series()], dtype=pl.String)
    wishes = first.select(*MODEL, "is_own", model_id=pl.col("model_id").fill_null(made))
    return _told_apart(models.join(wishes, on=MODEL)).drop("is_own")


def _told_apart(models: pl.DataFrame) -> pl.DataFrame:
    """Two jobs can give equal coordinates. The second and later get a number."""
    stem = pl.col("model_id").str.split("-").list.first()
    is_contested = pl.struct("model", "content").n_unique().over(stem) > 1
    contested = models.filter(is_contested).sort(~pl.col("is_own"), "model", "content", "method")
    methods_by_id: dict[str, set[str]] = defaultdict(set)
    given: dict[tuple[int, str], str] = {}
    ids = []
    columns = contested["method", "model", "content", "model_id", "is_own"]
    for method, model, content, wish, is_own in columns.iter_rows():
        chosen = wish if is_own else given.get((model, content), wish)
        is_shared = is_own or (model, content) in given
        if chosen in methods_by_id and (not is_shared or method in methods_by_id[chosen]):
            numbered = (f"{wish.partition('-')[0]}-{n}" for n in count(2))
            chosen = next(each for each in numbered if each not in methods_by_id)
        methods_by_id[chosen].add(method)
        given.setdefault((model, content), chosen)
        ids.append(chosen)
    numbered_ids = contested.with_columns(model_id=pl.Series(ids, dtype=pl.String))
    return pl.concat([models.filter(~is_contested), numbered_ids])
