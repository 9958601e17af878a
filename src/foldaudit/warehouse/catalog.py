"""Filling a new warehouse: the lake's tables, the rules, and the views over them."""

from collections.abc import Mapping
from typing import Any

import pyarrow as pa
import pyarrow.dataset as ds

from foldaudit.lake import tables
from foldaudit.lake.columns import COLUMNS
from foldaudit.lake.tables import Table
from foldaudit.statistics.correlations import population_correlations
from foldaudit.statistics.profiles import plddt_profiles
from foldaudit.study.benchmarks import published_pockets
from foldaudit.study.schema import Rules
from foldaudit.warehouse.connection import Connection, identifier, text_literal
from foldaudit_sql import queries

# Copied as they are, into the schema `stored`.
COPIED = (
    tables.TARGETS,
    tables.REFERENCE_STATES,
    tables.GAUGES,
    tables.FILES,
    tables.MODELS,
    tables.MODEL_CHAINS,
    tables.ENSEMBLES,
    tables.ENSEMBLE_CHAINS,
    tables.ENSEMBLE_LOG,
    tables.PDB_FILES,
    tables.WEIGHTS,
    tables.TRAINING_LISTS,
    tables.RUNS,
)
# Read at publication, as lake_NAME, by the queries in tables/ and checks/.
CONSULTED = (
    tables.CHAINS,
    tables.MEASUREMENTS,
    tables.FOUND_FILES,
    tables.CLUSTERS,
    tables.CLUSTERINGS,
)
# Filled once the views that they are made from exist.
_COMPUTED = (
    tables.PUBLISHED_POCKETS,
    tables.CORRELATIONS,
    tables.MODEL_PAIRS,
    tables.PLDDT_PROFILES,
)

_PARAMS_AS_MAP = "replace (params::json::map(varchar, varchar) as params)"


def fill_catalog(
    connection: Connection, sources: Mapping[Table, ds.Dataset | pa.Table], rules: Rules
) -> None:
    """Create everything in an empty database. A table that `sources` lacks is empty."""
    for table in (*COPIED, *CONSULTED, *_COMPUTED):
        connection.register(f"lake_{table.name}", sources.get(table, table.schema.empty_table()))
    connection.execute("create schema stored")
    for table in (*COPIED, *_COMPUTED):
        columns = f"* {_PARAMS_AS_MAP}" if "params" in table.columns else "*"
        _create(
            connection, "table", table.name, f"select {columns} from lake_{table.name}", table.grain
        )
    store_rows(
        connection, "thresholds", pa.Table.from_pylist([rules.model_dump()]), "One row: [rules]."
    )
    for query in queries("macros"):
        connection.execute(
            f"{query.sql};comment on macro {query.name} is {text_literal(query.doc)}"
        )
    for query in queries("tables"):
        _create(connection, "table", query.name, query.sql, query.doc)
    for query in queries("views"):
        _create(connection, "view", query.name, query.sql, query.doc)
    _describe_columns(connection)
    for query in queries("lookups"):
        connection.execute(
            f"{query.sql};comment on macro table {query.name} is {text_literal(query.doc)}"
        )
    insert_rows(connection, tables.PUBLISHED_POCKETS, published_pockets())
    insert_rows(connection, tables.PLDDT_PROFILES, plddt_profiles(connection))
    insert_rows(connection, tables.CORRELATIONS, population_correlations(connection, rules))


def insert_rows(connection: Connection, table: Table, rows: list[dict[str, Any]]) -> None:
    connection.from_arrow(table.from_rows(rows)).insert_into(f"stored.{table.name}")


def store_rows(connection: Connection, name: str, rows: pa.Table, doc: str) -> None:
    """Add a table of settings or bookkeeping, whose columns are not in the registry."""
    connection.from_arrow(rows).create(f"stored.{name}")
    connection.execute(f"comment on table stored.{name} is {text_literal(doc)}")


def _create(connection: Connection, kind: str, name: str, sql: str, doc: str) -> None:
    qualified = f"stored.{name}" if kind == "table" else name
    connection.execute(f"create {kind} {qualified} as\n{sql}")
    connection.execute(f"comment on {kind} {qualified} is {text_literal(doc)}")


def _describe_columns(connection: Connection) -> None:
    # Asking the catalog once is much quicker than binding each view for its columns.
    columns = connection.sql(
        "select schema_name, table_name, column_name from duckdb_columns "
        "where database_name = current_database() and table_name != 'thresholds'"
    ).fetchall()
    connection.execute(
        ";".join(
            f"comment on column {schema}.{table}.{identifier(name)} "
            f"is {text_literal(COLUMNS[name].doc)}"
            for schema, table, name in columns
        )
    )
