"""Publishing the warehouse: build a new catalog, check it, and only then move it in."""

import json
import platform
from contextlib import closing
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path

import duckdb
import pyarrow as pa

from foldaudit._base.errors import RunError, UserError
from foldaudit._base.fingerprints import fingerprint, package_version
from foldaudit._base.progress import log
from foldaudit._base.wording import counted
from foldaudit.lake import tables, writing
from foldaudit.lake.format import FORMAT_VERSION
from foldaudit.lake.parts import file_checksum
from foldaudit.lake.paths import WAREHOUSE_FILE
from foldaudit.lake.store import Lake
from foldaudit.lake.tables import Table
from foldaudit.lake.upkeep import compact, reclaim
from foldaudit.pipeline.alignments.search import live_panels
from foldaudit.pipeline.context import RunContext
from foldaudit.pipeline.models.matching import target_sequences
from foldaudit.pipeline.steps import STEPS
from foldaudit.study.loading import Study
from foldaudit.warehouse.catalog import (
    CONSULTED,
    COPIED,
    fill_catalog,
    insert_rows,
    new_catalog,
    store_rows,
)
from foldaudit.warehouse.checks import CheckResult, run_checks
from foldaudit.warehouse.computed_tables import MODEL_PAIRS
from foldaudit.warehouse.conclusions import log_conclusions
from foldaudit.warehouse.connection import Connection, open_warehouse, records
from foldaudit.warehouse.contents import count_matched_chains
from foldaudit.warehouse.findings import findings
from foldaudit.warehouse.statistics.diversity import measure_model_pairs
from foldaudit.warehouse.user_tables import add_user_tables, user_table_stamps

_HISTORIES = (tables.RUNS, tables.CONCLUSION_LOG)
_RECORDED_LIBRARIES = (
    "foldaudit",
    "duckdb",
    "gemmi",
    "numba",
    "numpy",
    "polars",
    "pyarrow",
    "pyopal",
    "tmtools",
)


class NothingMatchedError(UserError):
    """The warehouse is published, and says why each file was passed over."""


class ChecksFailedError(RunError):
    def __init__(self, results: list[CheckResult]) -> None:
        self.results = results
        lines = [
            f"  {result.name}: {counted(result.n_faults, 'fault')}, such as {result.examples}"
            for result in results
            if not result.is_passed
        ]
        super().__init__("\n".join(["checks failed, so the last warehouse stays in place", *lines]))


@dataclass(frozen=True)
class Publication:
    file: Path
    is_new: bool


def update_warehouse(context: RunContext) -> Publication:
    """Publish, unless data, study and code are unchanged. Raises ChecksFailedError."""
    study, lake = context.study, context.lake
    # This study's rules must not be mixed with targets, models or scores from an earlier one.
    if outdated := outdated_steps(study, lake):
        raise UserError(
            f"`{outdated[0]}` is not up to date with {study.file}. Materialize all assets"
        )
    file = lake.root / WAREHOUSE_FILE
    data = lake.version(*(table for table in (*COPIED, *CONSULTED) if table not in _HISTORIES))
    inputs = fingerprint(
        data,
        repr(study.settings),
        *user_table_stamps(study),
        package_version("foldaudit", "foldaudit_sql"),
    )
    is_intact = file.is_file() and file_checksum(file) in lake.manifest.warehouse_checksums
    is_new = not is_intact or lake.manifest.inputs.get("warehouse") != inputs
    if is_new:
        log.info("Building and checking the warehouse")
        history = {tables.RUNS: _run_record(study)}
        previous = file if is_intact else None
        try:
            writing.write_file(file, lambda partial: _build(context, partial, history, previous))
        except (duckdb.IOException, duckdb.TransactionException, duckdb.FatalException) as error:
            raise RunError(f"the warehouse could not be written: {error}") from error
        lake.commit(append=history, inputs={"warehouse": inputs})
        lake.amend(warehouse_checksums=lake.manifest.warehouse_checksums[-1:])
        tidy(lake)
    else:
        reclaim(lake)
    return Publication(file, is_new)


def passed_checks(connection: Connection) -> list[CheckResult]:
    return [CheckResult(**row) for row in records(connection, "from stored.checks")]


def require_matches(study: Study) -> None:
    """Refuse to call a run a success if its warehouse holds nothing of any target."""
    with closing(open_warehouse(study.lake / WAREHOUSE_FILE)) as connection:
        if not count_matched_chains(connection, of_models=bool(study.settings.predictions)):
            raise NothingMatchedError(
                f"{study.file}: nothing matched a target. `foldaudit check` shows what is found"
            )


def tidy(lake: Lake) -> None:
    """Compact, then reclaim."""
    compact(lake, live_panels(lake, target_sequences(lake))["panel_id"])
    reclaim(lake)


def outdated_steps(study: Study, lake: Lake) -> list[str]:
    """Return the steps that last finished with another study, other code or other rows."""
    finished = lake.manifest.inputs
    return [step.name for step in STEPS if finished.get(step.name) != step.inputs(study, lake)]


def _build(
    context: RunContext, file: Path, history: dict[Table, pa.Table], previous: Path | None
) -> None:
    """Write a warehouse, or raise ChecksFailedError.

    `history` has this run's record, and gains what the run concludes.
    """
    lake, run = context.lake, history[tables.RUNS]
    sources = {table: lake.dataset(table) for table in (*COPIED, *CONSULTED)}
    sources[tables.RUNS] = pa.concat_tables([sources[tables.RUNS].to_table(), run])
    with closing(new_catalog(file)) as connection:
        connection.execute("begin")
        fill_catalog(connection, sources, context.study.settings.rules, context.study.target_rules)
        insert_rows(connection, MODEL_PAIRS, measure_model_pairs(connection, lake))
        history[tables.CONCLUSION_LOG] = log_conclusions(connection, run["published_at"][0].as_py())
        _store_findings(connection)
        add_user_tables(connection, context.study)
        results = run_checks(connection)
        if not all(result.is_passed for result in results):
            raise ChecksFailedError(results)
        checks = pa.Table.from_pylist([asdict(result) for result in results])
        store_rows(connection, "checks", checks, "One row per check that this warehouse passed.")
        n_left = _count_departed(connection, lake, previous) if previous else 0
        about = {
            "format_version": FORMAT_VERSION,
            "study_name": context.study.name,
            "is_simulated": context.study.settings.simulated,
            "n_models_left": n_left,
        }
        store_rows(connection, "publication", pa.Table.from_pylist([about]), "One row.")
        connection.execute("commit; checkpoint")
    if n_left:
        log.warning(
            "%s left the results: the study no longer names their path or target. "
            "They stay in the lake, and come back when it does",
            counted(n_left, "model"),
        )
    # Whichever of the two files is in place after a crash, `verify` knows it.
    known = [file_checksum(previous)] if previous else []
    lake.amend(warehouse_checksums=[*known, file_checksum(file)])


def _store_findings(connection: Connection) -> None:
    rows = [
        {"heading": heading, "sentences": each} for heading, each in findings(connection).items()
    ]
    store_rows(connection, "findings", pa.Table.from_pylist(rows), "One row per heading, in order.")


def _count_departed(connection: Connection, lake: Lake, previous: Path) -> int:
    """Count the last warehouse's models that are neither in this one, superseded nor removed."""
    with closing(open_warehouse(previous)) as before:
        query = (
            "select model_id, structure_id from stored.models "
            "where not is_snapshot and is_experimental is not true"
        )
        connection.register("earlier", before.sql(query).to_arrow_table())
    connection.register("retired", lake.dataset(tables.RETIRED_STRUCTURES))
    return connection.sql(
        "select count(distinct model_id) from earlier anti join stored.models using (model_id) "
        "anti join stored.models as merged using (structure_id) "
        "anti join retired using (structure_id)"
    ).fetchall()[0][0]


def _run_record(study: Study) -> pa.Table:
    versions = {library: metadata.version(library) for library in _RECORDED_LIBRARIES}
    row = {
        "published_at": datetime.now(UTC).replace(tzinfo=None).isoformat(),
        "versions": json.dumps(versions | {"python": platform.python_version()}),
        "settings": study.settings.model_dump_json(),
    }
    return tables.RUNS.from_rows([row])
