"""The `clusters` step: cluster again only where a target and method's set of models changed."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from foldaudit._base.fingerprints import fingerprint
from foldaudit._base.progress import Progress
from foldaudit.lake import tables
from foldaudit.lake.store import Lake
from foldaudit.lake.structure_index import locate_structures
from foldaudit.metrics.clustering import CLUSTERING_VERSION
from foldaudit.pipeline.clusters.batches import ClusterTask, Member, cluster_models
from foldaudit.pipeline.context import RunContext
from foldaudit.structures.alignment import aligner_version
from foldaudit.study.loading import Study


def clusters_inputs(study: Study, lake: Lake) -> str:
    stored = lake.version(tables.TARGETS, tables.MODELS, tables.MODEL_CHAINS)
    return fingerprint(stored, *(_method(study, target) for target in study.targets))


def update_clusters(context: RunContext) -> None:
    study, lake = context.study, context.lake
    inputs = clusters_inputs(study, lake)
    if lake.manifest.inputs.get("clusters") == inputs:
        return
    groups = _groups(study, lake)
    stored = lake.read(tables.CLUSTERS, ["clustering_id"]).unique()
    due = groups.join(stored, on="clustering_id", how="anti").unique("clustering_id")
    progress = Progress("Clustering", sum(due["model_id"].list.len()), "model chain")
    for rows in context.workers.run(cluster_models, _tasks(study, lake, due)):
        lake.commit(append={tables.CLUSTERS: rows})
        progress.advance(len(rows))
    listed = groups.select(tables.CLUSTERINGS.columns)
    lake.commit(replace={tables.CLUSTERINGS: listed}, inputs={"clusters": inputs})


def _method(study: Study, target: str) -> str:
    return fingerprint(
        CLUSTERING_VERSION, aligner_version(), study.target_rules[target].cluster_sample
    )


def _groups(study: Study, lake: Lake) -> pl.DataFrame:
    """Return a row per target and method, with lists of its chains and an id for the whole."""
    models = lake.read(tables.MODELS, [*tables.MODELS.key, "is_snapshot"]).filter(
        ~pl.col("is_snapshot")
    )
    groups = (
        lake.read(tables.MODEL_CHAINS)
        .join(models, on=tables.MODELS.key, how="semi")
        .sort("target", "method", "model_id", "chain")
        .group_by("target", "method", maintain_order=True)
        .agg("model_id", "chain", "structure_id")
        .join(
            lake.read(tables.TARGETS, ["target", "sequence", "cluster_radius"]),
            on="target",
            maintain_order="left",
        )
    )
    members = (pl.col(name).list.join(" ") for name in ("model_id", "chain", "structure_id"))
    described = groups.select("target", "sequence", "cluster_radius", *members)
    ids = [fingerprint(*row, _method(study, target)) for target, *row in described.iter_rows()]
    return groups.with_columns(clustering_id=pl.Series(ids, dtype=pl.String))


def _tasks(study: Study, lake: Lake, due: pl.DataFrame) -> Iterator[ClusterTask]:
    if due.is_empty():
        return
    columns = ["model_id", "chain", "structure_id"]
    located = due.explode(columns).join(locate_structures(lake), on="structure_id")
    for (clustering_id,), rows in located.group_by("clustering_id"):
        first: dict[str, Any] = rows.row(0, named=True)
        members = [Member(*row) for row in rows.select(*columns, "part").iter_rows()]
        size = study.target_rules[first["target"]].cluster_sample
        yield ClusterTask(
            lake.root, str(clustering_id), first["sequence"], members, first["cluster_radius"], size
        )
