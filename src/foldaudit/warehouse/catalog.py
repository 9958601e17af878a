"""Making a warehouse: an empty catalog of tables and views, and then their rows."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.dataset as ds

from foldaudit._base.fingerprints import fingerprint, package_version
from foldaudit.lake import tables
from foldaudit.lake.columns import COLUMNS
from foldaudit.lake.tables import Table
from foldaudit.lake.writing import copy_from_cache
from foldaudit.study.benchmarks import published_pockets
from foldaudit.study.schema import Rules
from foldaudit.warehouse import computed_tables, generated
from foldaudit.warehouse.connection import Connection, attach, identifier, text_literal
from foldaudit.warehouse.statistics.registry import statistics
from foldaudit_sql import Query, catalog_queries

# Copied as they are, into the schema `stored`.
COPIED = (
    tables.TARGETS,
    tables.REFERENCE_STATES,
    tables.TARGET_RULES,
    tables.STATE_CONDITIONS,
    tables.FILES,
    tables.MODELS,
    tables.MODEL_CHAINS,
    tables.MODEL_TEMPLATES,
    tables.ENSEMBLES,
    tables.ENSEMBLE_CHAINS,
    tables.HOMOLOG_CHAINS,
    tables.UNMEASURED_ENTRIES,
    tables.ENSEMBLE_LOG,
    tables.PDB_FILES,
    tables.WEIGHTS,
    tables.TRAINING_LISTS,
    tables.CONFORMATION_REPRESENTATIVES,
    tables.MSAS,
    tables.MSA_COUPLINGS,
    tables.MSA_TESTS,
    tables.CONCLUSION_LOG,
    tables.RUNS,
)
# Read at publication, as lake_NAME, by the queries in staging/ and checks/.
CONSULTED = (
    tables.CHAINS,
    tables.MEASUREMENT_SPECS,
    tables.LIKENESS_SPECS,
    tables.MEASUREMENTS,
    tables.FOUND_FILES,
    tables.CLUSTERS,
    tables.CLUSTERINGS,
    tables.CONFORMATION_CHAINS,
)

# DuckDB 1.x clients can open the file. Each table takes a block, 256 kB by default.
_STORAGE = "storage_version 'v1.0.0', block_size 16384"
_PARAMS_AS_MAP = "replace (params::json::map(varchar, varchar) as params)"

Sources = Mapping[Table, ds.Dataset | pa.Table]


def new_catalog(file: Path) -> Connection:
    """Create a warehouse with every table, view and comment but no rows, and open it to write.

    Binding the views takes longer than filling a small study, so the empty file is cached.
    """
    version = fingerprint(package_version("foldaudit", "foldaudit_sql"), duckdb.__version__)
    copy_from_cache(f"catalog-{version}.duckdb", _write_empty, file)
    return attach(file, _STORAGE)


@contextmanager
def scratch_catalog() -> Iterator[Connection]:
    """Open an empty catalog that nothing is kept of."""
    with TemporaryDirectory() as folder, closing(new_catalog(Path(folder, "x.duckdb"))) as scratch:
        scratch.execute("begin")
        yield scratch


def view_columns() -> dict[str, dict[str, str]]:
    """Return the type of each column of each of the user's views."""
    query = """
        select table_name, list([column_name, data_type] order by column_index) from duckdb_columns
        where database_name = current_database() and schema_name = 'main' group by table_name
    """
    with scratch_catalog() as connection:
        return {view: dict(columns) for view, columns in connection.sql(query).fetchall()}


def fill_catalog(
    connection: Connection, sources: Sources, rules: Rules, target_rules: Mapping[str, Rules]
) -> None:
    """Put the rows into a new catalog. A table that `sources` lacks stays empty."""
    _register(connection, sources, rules, target_rules)
    insert_rows(connection, computed_tables.KINDS, generated.kind_rows())
    insert_rows(connection, computed_tables.STATE_RULES, generated.state_rule_rows(rules))
    insert_rows(connection, computed_tables.PUBLISHED_POCKETS, published_pockets())
    for query in (*_copies(COPIED), *catalog_queries()):
        if query.table:
            connection.execute(f"insert into {query.table}\n{query.sql}")
    for table, rows in statistics(connection, rules):
        insert_rows(connection, table, rows)


def insert_rows(connection: Connection, table: Table, rows: list[dict[str, Any]]) -> None:
    connection.from_arrow(table.from_rows(rows)).insert_into(f"stored.{table.name}")


def store_rows(connection: Connection, name: str, rows: pa.Table, doc: str) -> None:
    """Add a table of bookkeeping, whose columns are not in the registry."""
    connection.from_arrow(rows).create(f"stored.{name}")
    connection.execute(f"comment on table stored.{name} is {text_literal(doc)}")


def _register(
    connection: Connection, sources: Sources, rules: Rules, target_rules: Mapping[str, Rules]
) -> None:
    for table in (*COPIED, *CONSULTED, *computed_tables.COMPUTED):
        connection.register(f"lake_{table.name}", sources.get(table, table.schema.empty_table()))
    connection.register("lake_study_thresholds", pa.Table.from_pylist([rules.model_dump()]))
    connection.register("lake_thresholds", generated.threshold_rows(target_rules))
    for statement in generated.measurement_views():
        connection.execute(statement)


def _copies(copied: tuple[Table, ...]) -> list[Query]:
    def query(table: Table) -> Query:
        columns = f"* {_PARAMS_AS_MAP}" if "params" in table.columns else "*"
        sql = f"-- {table.grain}\nselect {columns} from lake_{table.name}"
        return Query(table.name, sql, "staging")

    return [query(table) for table in copied]


def _write_empty(file: Path) -> None:
    with closing(attach(file, _STORAGE)) as connection:
        _define(connection)


def _define(connection: Connection) -> None:
    _register(connection, {}, Rules(), {})
    connection.execute("begin; create schema stored; create schema internal")
    for statement in generated.generated_macros():
        connection.execute(statement)
    for query in (*_copies((*COPIED, *computed_tables.COMPUTED)), *catalog_queries()):
        name, creates = query.full_name, query.creates
        if query.table:
            connection.execute(f"create table {query.table} as\n{query.sql}\nwith no data")
        if creates == "view":
            rows = f"from {query.table}" if query.table else query.sql
            connection.execute(f"create view {name} as\n{rows}")
        elif not query.table:
            connection.execute(query.sql)
        connection.execute(f"comment on {creates} {name} is {text_literal(query.doc)}")
    _describe_columns(connection)
    connection.execute("commit; checkpoint")


def _describe_columns(connection: Connection) -> None:
    # Asking the catalog once is much quicker than binding each view for its columns.
    columns = connection.sql(
        "select schema_name, table_name, column_name from duckdb_columns "
        "where database_name = current_database() and table_name not like '%thresholds'"
    ).fetchall()
    connection.execute(
        ";".join(
            f"comment on column {schema}.{table}.{identifier(name)} "
            f"is {text_literal(COLUMNS[name].doc)}"
            for schema, table, name in columns
        )
    )
