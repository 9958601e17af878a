"""The assets. They pass state only through the lake, so any selection of them is safe."""

from collections.abc import Iterator
from contextlib import closing

import dagster as dg

from dagster_project.metadata import column_schema, preview, table_metadata, view_schema
from foldaudit.lake import tables
from foldaudit.pipeline.context import RunContext
from foldaudit.pipeline.lake_access import watching_for_damage
from foldaudit.pipeline.publication import ChecksFailedError, update_warehouse
from foldaudit.pipeline.steps import STEPS, Step, last_steps
from foldaudit.warehouse.checks import CheckResult, check_descriptions
from foldaudit.warehouse.connection import open_warehouse, records
from foldaudit_dashboards.step import update_report

Result = dg.MaterializeResult[None]


def _step_asset(step: Step) -> dg.AssetsDefinition:
    @dg.asset(
        name=step.name,
        description=step.description,
        deps=step.after,
        kinds={"parquet"},
        metadata=column_schema(step.table),
    )
    def materialize(run: dg.ResourceParam[RunContext]) -> Result:
        with watching_for_damage(run.lake):
            amount = step.update(run)
            stored = table_metadata(run.lake, step.table, **step.previews)
        return dg.MaterializeResult(metadata=({step.work: amount} if step.work else {}) | stored)

    return materialize


@dg.asset(
    deps=last_steps(),
    kinds={"duckdb"},
    check_specs=[
        dg.AssetCheckSpec(name, asset="warehouse", description=description, blocking=True)
        for name, description in check_descriptions().items()
    ],
)
def warehouse(run: dg.ResourceParam[RunContext]) -> Iterator[Result | dg.AssetCheckResult]:
    """warehouse.duckdb, with every view. It is replaced only by one that passes the checks."""
    try:
        with watching_for_damage(run.lake):
            publication = update_warehouse(run)
    except ChecksFailedError as error:
        yield from map(_check_result, error.results)
        raise
    with closing(open_warehouse(publication.file)) as connection:
        metadata = {
            "path": dg.MetadataValue.path(publication.file),
            "is_new": publication.is_new,
            "dagster/row_count": run.lake.row_count(tables.MODEL_CHAINS),
            "preview": preview(records(connection, "from success_rates order by method")),
            **view_schema(connection, "model_states"),
        }
    yield dg.MaterializeResult(
        metadata=metadata, check_results=[_check_result(check) for check in publication.checks]
    )


@dg.asset(deps=[warehouse], kinds={"html"})
def report(run: dg.ResourceParam[RunContext]) -> Result:
    """The findings and figures, as one HTML file that needs no network."""
    with watching_for_damage(run.lake):
        file, is_new = update_report(run.lake)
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


ASSETS = [*map(_step_asset, STEPS), warehouse, report]
