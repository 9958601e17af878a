"""The assets. They pass state only through the lake, so any selection of them is safe."""

from collections.abc import Iterator
from contextlib import closing

import dagster as dg

from dagster_project import checks, metadata
from dagster_project.resources import Run
from foldaudit._base.fingerprints import fingerprint, package_version
from foldaudit.lake.store import Lake
from foldaudit.pipeline.publication import (
    ChecksFailedError,
    passed_checks,
    require_matches,
    update_warehouse,
)
from foldaudit.pipeline.status.inputs import STUDY
from foldaudit.pipeline.steps import STEPS, Step, last_steps
from foldaudit.warehouse.connection import open_warehouse
from foldaudit_dashboards.step import update_report

Result = dg.MaterializeResult[None]

# One group, since the UI folds up several, and hides what is out of date.
GROUP = "pipeline"
_REPORT_LINK = f"[the report]({metadata.REPORT_URL})"


def _step_asset(step: Step) -> dg.AssetsDefinition:
    @dg.asset(
        name=step.name,
        description=step.description,
        deps=[*step.after, *(each.name for each in step.reads)],
        group_name=GROUP,
        kinds={"parquet"},
        code_version=package_version("foldaudit"),
        check_specs=[checks.problem_spec(step.name, each) for each in step.problems],
    )
    def materialize(run: dg.ResourceParam[Run]) -> Iterator[Result]:
        with run.step() as context:
            lake, before = context.lake, Lake(context.lake.root)
            amount = step.update(context)
            # With the study in it, an edit that changes no row here still outdates what follows.
            version = fingerprint(
                STUDY.version(context.files),
                lake.manifest.inputs[step.name],
                lake.version(step.table),
            )
            result: Result = dg.MaterializeResult(
                metadata=metadata.of_step(step, before, lake, amount),
                data_version=dg.DataVersion(version),
                check_results=[checks.problem_result(each, lake) for each in step.problems],
            )
        yield result

    return materialize


@dg.asset(
    description=f"The findings are below; {_REPORT_LINK} has the figures. warehouse.duckdb holds "
    "every view, and is replaced only by one that passes the checks.",
    deps=last_steps(),
    group_name=GROUP,
    kinds={"duckdb"},
    code_version=package_version("foldaudit", "foldaudit_sql"),
    check_specs=checks.publication_specs("warehouse"),
)
def warehouse(run: dg.ResourceParam[Run]) -> Iterator[Result | dg.AssetCheckResult]:
    with run.step() as context:
        try:
            publication = update_warehouse(context)
        except ChecksFailedError as error:
            yield from map(checks.publication_result, error.results)
            raise
        with closing(open_warehouse(publication.file)) as connection:
            described = metadata.of_warehouse(connection, publication)
            passed = passed_checks(connection)
        version = fingerprint(*context.lake.manifest.warehouse_checksums)
    yield dg.MaterializeResult(
        metadata=described,
        data_version=dg.DataVersion(version),
        check_results=[checks.publication_result(check) for check in passed],
    )


@dg.asset(
    description=f"Open {_REPORT_LINK}: one HTML file that needs no network.",
    deps=[warehouse],
    group_name=GROUP,
    kinds={"html"},
    code_version=package_version("foldaudit_dashboards"),
)
def report(run: dg.ResourceParam[Run]) -> Result:
    with run.step() as context:
        file, is_new = update_report(context.lake)
        require_matches(context.study)
    return dg.MaterializeResult(metadata=metadata.of_report(file, is_new))


ASSETS = [*map(_step_asset, STEPS), warehouse, report]
