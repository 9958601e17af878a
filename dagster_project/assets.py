"""The assets. They pass state only through the lake, so any selection of them is safe."""

from collections.abc import Iterator
from contextlib import closing

import dagster as dg

from dagster_project.metadata import column_schema, preview, table_metadata, view_schema
from foldaudit.clusters.step import update_clusters
from foldaudit.lake import tables
from foldaudit.pdb.step import update_ensembles
from foldaudit.predictions.step import update_models
from foldaudit.scoring.step import update_scores
from foldaudit.session import Session
from foldaudit.targets.step import update_targets
from foldaudit.training.step import update_training_sets
from foldaudit.warehouse.checks import CheckResult, check_descriptions
from foldaudit.warehouse.connection import open_warehouse, records
from foldaudit.warehouse.step import ChecksFailedError, update_warehouse
from foldaudit_dashboards.step import update_report

Result = dg.MaterializeResult[None]


@dg.asset(kinds={"parquet"}, metadata=column_schema(tables.TARGETS))
def targets(session: dg.ResourceParam[Session]) -> Result:
    """The study's targets, with each state's reference chain and the region located in it."""
    update_targets(session)
    return dg.MaterializeResult(
        metadata=table_metadata(session.lake, tables.TARGETS, references=tables.REFERENCE_STATES)
    )


@dg.asset(deps=[targets], kinds={"parquet"}, metadata=column_schema(tables.MODELS))
def models(session: dg.ResourceParam[Session]) -> Result:
    """Every prediction, read once, counted once, and matched with its targets by sequence."""
    n_read = update_models(session)
    described = table_metadata(session.lake, tables.MODELS, files=tables.FILES)
    return dg.MaterializeResult(metadata={"files_read": n_read, **described})


@dg.asset(deps=[targets], kinds={"parquet"}, metadata=column_schema(tables.ENSEMBLE_CHAINS))
def ensembles(session: dg.ResourceParam[Session]) -> Result:
    """Every experimental PDB chain of each target, from the study's folders or from RCSB."""
    n_read = update_ensembles(session)
    described = table_metadata(session.lake, tables.ENSEMBLE_CHAINS, status=tables.ENSEMBLES)
    return dg.MaterializeResult(metadata={"files_read": n_read, **described})


@dg.asset(kinds={"parquet"}, metadata=column_schema(tables.WEIGHTS))
def training_sets(session: dg.ResourceParam[Session]) -> Result:
    """The cut-off and the training list of each set of weights."""
    update_training_sets(session)
    return dg.MaterializeResult(
        metadata=table_metadata(session.lake, tables.WEIGHTS, lists=tables.TRAINING_LISTS)
    )


@dg.asset(deps=[models, ensembles], kinds={"parquet"}, metadata=column_schema(tables.MEASUREMENTS))
def scores(session: dg.ResourceParam[Session]) -> Result:
    """TM-scores and RMSDs of every chain against every state of its target."""
    n_measured = update_scores(session)
    described = table_metadata(session.lake, tables.MEASUREMENTS)
    return dg.MaterializeResult(metadata={"measurements_made": n_measured, **described})


@dg.asset(deps=[models], kinds={"parquet"}, metadata=column_schema(tables.CLUSTERS))
def clusters(session: dg.ResourceParam[Session]) -> Result:
    """Each target's models, clustered by CA RMSD within each method."""
    update_clusters(session)
    return dg.MaterializeResult(metadata=table_metadata(session.lake, tables.CLUSTERS))


@dg.asset(
    deps=[scores, clusters, training_sets],
    kinds={"duckdb"},
    check_specs=[
        dg.AssetCheckSpec(name, asset="warehouse", description=description, blocking=True)
        for name, description in check_descriptions().items()
    ],
)
def warehouse(session: dg.ResourceParam[Session]) -> Iterator[Result | dg.AssetCheckResult]:
    """warehouse.duckdb, with every view. It is replaced only by one that passes the checks."""
    try:
        publication = update_warehouse(session)
    except ChecksFailedError as error:
        yield from map(_check_result, error.results)
        raise
    with closing(open_warehouse(publication.file)) as connection:
        metadata = {
            "path": dg.MetadataValue.path(publication.file),
            "is_new": publication.is_new,
            "dagster/row_count": session.lake.row_count(tables.MODEL_CHAINS),
            "preview": preview(records(connection, "from success_rates order by method")),
            **view_schema(connection, "model_states"),
        }
    yield dg.MaterializeResult(
        metadata=metadata, check_results=[_check_result(check) for check in publication.checks]
    )


@dg.asset(deps=[warehouse], kinds={"html"})
def report(session: dg.ResourceParam[Session]) -> Result:
    """The findings and figures, as one HTML file that needs no network."""
    file, is_new = update_report(session.lake)
    size = dg.MetadataValue.float(round(file.stat().st_size / 1e6, 1))
    return dg.MaterializeResult(
        metadata={"path": dg.MetadataValue.path(file), "is_new": is_new, "megabytes": size}
    )


def _check_result(check: CheckResult) -> dg.AssetCheckResult:
    return dg.AssetCheckResult(
        check_name=check.name,
        passed=check.is_passed,
        metadata={"faults": check.n_faults, "examples": check.examples},
    )


ASSETS = [targets, models, ensembles, training_sets, scores, clusters, warehouse, report]
