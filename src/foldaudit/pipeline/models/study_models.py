"""The study's models: those of the ledger that its entries name and its targets match."""

import polars as pl

from foldaudit._base.progress import log
from foldaudit.lake import tables
from foldaudit.lake.tables import Table
from foldaudit.pipeline.alignments.search import find_alignments
from foldaudit.pipeline.context import RunContext
from foldaudit.pipeline.models.accounting import account_for_files
from foldaudit.pipeline.models.identity import identify_models
from foldaudit.pipeline.models.labels import label_paths
from foldaudit.pipeline.models.ledger import current_files, current_frames
from foldaudit.pipeline.models.matching import match_chains, target_sequences
from foldaudit.pipeline.models.non_predictions import why_not_a_prediction
from foldaudit.pipeline.models.removal import drop_forgotten
from foldaudit.pipeline.models.templates import match_templates
from foldaudit.sources.discovery import Found
from foldaudit.sources.predictors.metadata import merge_params
from foldaudit.sources.predictors.ptm_tables import with_listed_ptms
from foldaudit.study.loading import Study


def list_study_models(context: RunContext, found: Found) -> dict[Table, pl.DataFrame]:
    """Return `models`, and the tables that go with it."""
    study, lake = context.study, context.lake
    files = current_files(lake, found)
    frames = current_frames(lake).join(files.select("path", "source", "is_present"), on="path")
    frames = drop_forgotten(frames)
    labels = label_paths(study, frames["path"].unique().sort())
    _warn_of_empty_entries(study, labels)
    frames = frames.join(labels, on="path")
    chains = lake.read(tables.CHAINS, ["structure_id", "chain", "sequence_id", "chain_trace_id"])
    chains = chains.unique(tables.CHAINS.key).join(frames, on="structure_id", how="semi")

    frames = frames.with_columns(reason=why_not_a_prediction(lake, frames, chains))
    no_models = frames.filter(pl.col("reason").is_not_null()).with_columns(status=pl.lit("skipped"))
    frames = identify_models(frames.filter(pl.col("reason").is_null()))
    frames = frames.with_columns(is_removed=pl.col("structure_id").is_null().any().over("model_id"))
    chosen = frames.filter(pl.col("copy_of").is_null() & ~pl.col("is_removed"))
    # A model belongs to every target that any of its files is named for.
    named = frames.select(*tables.MODELS.key, "target_name").unique()
    structures = chosen.select(*tables.MODELS.key, "structure_id").unique()
    model_chains = _match(context, structures.join(named, on=tables.MODELS.key), chains)
    # Of two entries that give one method the same model, the first names its parameters.
    models = (
        chosen.join(model_chains, on=tables.MODELS.key, how="semi")
        .sort("path", "frame", "method", "entry")
        .unique(tables.MODELS.key, keep="first", maintain_order=True)
    )
    outcomes = [
        each.select("path", "status", "reason")
        for each in (no_models, _judge(study, frames, models))
    ]
    models = with_listed_ptms(study, _with_entry_settings(models))
    return {
        tables.MODELS: models,
        tables.MODEL_TEMPLATES: match_templates(lake, models, model_chains),
        tables.MODEL_CHAINS: model_chains,
        tables.MODEL_FILES: _model_files(frames),
        tables.FILES: account_for_files(files, pl.concat(outcomes), found.passed_over),
        tables.FOUND_FILES: pl.DataFrame(
            {"path": sorted({*found.stamps, *found.passed_over})}, {"path": pl.String}
        ),
    }


def _warn_of_empty_entries(study: Study, labels: pl.DataFrame) -> None:
    used = set(labels["entry"].unique())
    for number, entry in enumerate(study.settings.predictions):
        if number not in used:
            log.warning("Found no readable structure at '%s'. Is the path right?", entry.path)


def _match(context: RunContext, models: pl.DataFrame, chains: pl.DataFrame) -> pl.DataFrame:
    names = models["target_name"].drop_nulls().unique()
    called = pl.DataFrame(
        [(name, target) for name in names for target in context.study.targets_called(name)],
        schema={"target_name": pl.String, "named": pl.String},
        orient="row",
    )
    candidates = (
        models.join(called, on="target_name", how="left")
        .filter(pl.col("target_name").is_null() | pl.col("named").is_not_null())
        .join(chains, on="structure_id")
    )
    alignments = find_alignments(
        context, target_sequences(context.lake), tables.CHAINS, candidates["sequence_id"]
    )
    matched = match_chains(candidates, alignments, context.study)
    key = tables.MODEL_CHAINS.key
    return matched.sort(*key, "structure_id").unique(key, keep="first", maintain_order=True)


def _judge(study: Study, frames: pl.DataFrame, models: pl.DataFrame) -> pl.DataFrame:
    """Give each frame its status, and the reason if it is not scored."""
    scored = models.select(*tables.MODELS.key, scored_path="path")
    copy_of = pl.coalesce(
        "copy_of", pl.when(pl.col("scored_path") != pl.col("path")).then("scored_path")
    )
    name = pl.col("target_name")
    is_known = name.str.to_lowercase().is_in(list(study.target_aliases))
    identity = f"{study.settings.rules.match_identity:.0%}"
    why_skipped = (
        pl.when("is_removed")
        .then(pl.lit("deleted by `foldaudit remove`"))
        .when(pl.col("scored_path").is_not_null())
        .then(pl.when("is_snapshot").then(pl.lit("a recycle snapshot: only in `recycle_states`")))
        .when(name.is_null())
        .then(
            pl.lit(f"another protein: no chain matches a target's sequence at {identity} identity")
        )
        .when(is_known)
        .then(pl.format("another protein: no chain is related to the target '{}'", name))
        .otherwise(pl.format("its path names '{}', which is no target of the study", name))
    )
    return (
        frames.join(scored, on=tables.MODELS.key, how="left")
        .with_columns(copy_of=pl.when(~pl.col("is_removed")).then(copy_of), reason=why_skipped)
        .with_columns(
            status=pl.when(pl.col("copy_of").is_not_null())
            .then(pl.lit("copy"))
            .when(pl.col("reason").is_not_null())
            .then(pl.lit("skipped"))
            .otherwise(pl.lit("ingested")),
            reason=pl.coalesce(pl.format("the same prediction as {}", "copy_of"), "reason"),
        )
    )


def _model_files(frames: pl.DataFrame) -> pl.DataFrame:
    """An alias, such as ranked_0, has an id of its own but holds the model that it copies."""
    originals = frames.select("model_id", "frame", copy_of="path")
    aliases = frames.filter("is_alias").drop("model_id").join(originals, on=["copy_of", "frame"])
    key = tables.MODEL_FILES.key
    return pl.concat([frames.select(key), aliases.select(key)]).unique().sort(key)


def _with_entry_settings(models: pl.DataFrame) -> pl.DataFrame:
    """Lay what the study says over what the files say."""
    pairs = models.select("params", "entry_params").unique()
    merged = pl.Series("merged", [merge_params(*pair) for pair in pairs.rows()], pl.String)
    return models.join(
        pairs.with_columns(merged), on=pairs.columns, maintain_order="left"
    ).with_columns(
        params="merged",
        weights=pl.coalesce("entry_weights", "weights"),
        template=pl.col("merged").str.json_path_match("$.template"),
    )
