"""One prediction counts once, however many files hold it.

Every function takes and returns one row per frame and entry; see "Counting once" in the docs.
"""

import polars as pl

from foldaudit._base.fingerprints import fingerprint

_NAME = ("tag", "frame", "recycle")
_NO_PARAMS = "{}"


def identify_models(frames: pl.DataFrame) -> pl.DataFrame:
    """Add `model_id`, `is_snapshot`, and `copy_of`: the path that is scored in a frame's stead."""
    # Where a name says nothing, files are one prediction only if their coordinates are equal too.
    frames = frames.with_columns(
        tag=pl.when("is_named").then("tag").otherwise(pl.format("{} {}", "tag", "trace_id")),
        is_member=pl.col("path") != pl.col("source"),
    )
    frames = _choose_among_files(_join_repeated_folders(frames))
    return _assign_ids(_mark_snapshots(_mark_aliases(frames)))


def _join_repeated_folders(frames: pl.DataFrame) -> pl.DataFrame:
    """Add `home`: the first folder to hold this same prediction, as a zip's unpacked one does."""
    twins = ("method", *_NAME, "trace_id")
    # Equal coordinates are two predictions if anything else says that they were run apart. An
    # archive's own name says nothing against its unpacked copy.
    circumstances = {
        "_job": pl.coalesce("job", pl.col("folder").str.extract(r"([^/]*)$")),
        "_seed": pl.col("seed"),
        "_given": pl.col("entry_params").replace(_NO_PARAMS, None),
        "_read": pl.col("params").replace(_NO_PARAMS, None),
    }
    is_unpacked = pl.col("is_member") & (~pl.col("is_member")).any().over(twins)
    return (
        frames.with_columns(**{k: pl.when(~is_unpacked).then(v) for k, v in circumstances.items()})
        .with_columns(pl.col(k).fill_null(pl.col(k).min().over(twins)) for k in circumstances)
        .with_columns(home=pl.col("folder").min().over(*twins, *circumstances))
        .with_columns(home=pl.col("home").min().over("method", *_NAME, "folder"))
        .drop(*circumstances)
    )


def _choose_among_files(frames: pl.DataFrame) -> pl.DataFrame:
    """Score the relaxed file, as the paper does; then prefer the loose, the present, the fuller."""
    preference = {
        "is_relaxed": pl.col("is_relaxed").fill_null(False),
        "is_present": pl.col("is_present"),
        "is_loose": ~pl.col("is_member"),
        "is_ranked": pl.col("rank").is_not_null(),
        "has_scores": pl.col("ptm").is_not_null(),
        "has_settings": pl.col("params") != _NO_PARAMS,
    }
    order = [*(~wish for wish in preference.values()), pl.col("path"), pl.col("entry")]
    prediction = ("method", *_NAME, "home")
    chosen = pl.col("path").first().over(prediction)
    return frames.sort(order).with_columns(
        copy_of=pl.when(pl.col("path") != chosen).then(chosen),
        # The unrelaxed file comes first, so an id made from it holds when the relaxed one arrives.
        origin=pl.col("trace_id").last().over(prediction),
    )


def _mark_aliases(frames: pl.DataFrame) -> pl.DataFrame:
    """Mark ranked_N, and AlphaFold3's best sample, as copies unless they are all that is there."""
    job = ["method", "folder"]
    with_aliases = frames.filter(pl.col("is_alias").any().over(job))
    originals = with_aliases.filter(pl.col("is_named") & ~pl.col("is_alias")).with_columns(
        original=pl.coalesce("copy_of", "path")
    )
    aliases = with_aliases.filter("is_alias").select(*job, "home", "tag", "job", "trace_id", "rank")
    found = [
        aliases.join(originals.drop_nulls(shared), on=[*job, shared])
        for shared in ("trace_id", "rank")
    ]
    # With no ranking file, relaxed ranked_N can't be traced to their unrelaxed originals.
    counts = [
        each.group_by(job).agg(pl.col("tag").n_unique().alias(name), *extra)
        for each, name, extra in (
            (aliases.filter(pl.col("job").is_null()), "n_aliases", []),
            (originals, "n_originals", [pl.col("original").min()]),
        )
    ]
    complete = counts[0].join(counts[1], on=job)
    complete = complete.filter(pl.col("n_originals") >= pl.col("n_aliases"))
    found.append(aliases.filter(pl.col("job").is_null()).join(complete, on=job))
    alias = ["method", "home", "tag"]
    traced = pl.concat([each.select(*alias, "original") for each in found])
    traced = traced.unique(alias, keep="first", maintain_order=True)
    joined = frames.join(traced, on=alias, how="left", maintain_order="left")
    return joined.with_columns(copy_of=pl.coalesce("original", "copy_of")).drop("original")


def _mark_snapshots(frames: pl.DataFrame) -> pl.DataFrame:
    """Where only recycle snapshots exist, the last one is the model."""
    run = ("method", "folder", "tag", "frame")
    has_final = pl.col("recycle").is_null().any().over(run)
    is_earlier = pl.col("recycle") < pl.col("recycle").max().over(run)
    return frames.with_columns(
        is_snapshot=pl.col("recycle").is_not_null() & (has_final | is_earlier)
    )


def _assign_ids(frames: pl.DataFrame) -> pl.DataFrame:
    """Make ids from content, so that they survive a move and a change of labels."""
    name = pl.when("is_named").then("tag").otherwise(pl.lit(""))
    texts = frames.select(
        pl.concat_str(name, "recycle", "origin", separator=" ", ignore_nulls=True)
    )
    ids = pl.Series("model_id", [fingerprint(text) for text in texts.to_series()], pl.String)
    # Two jobs can give equal coordinates. The second and later get a number.
    number = pl.struct("home", "tag", "frame").rank("dense").over("model_id")
    numbered = pl.when(number > 1).then(pl.format("{}-{}", "model_id", number))
    return frames.with_columns(ids).with_columns(model_id=pl.coalesce(numbered, "model_id"))
