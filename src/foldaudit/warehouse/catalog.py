"""Filling a new warehouse: the lake's tables, the rules, and the views over them."""

from collections.abc import Mapping
from importlib import resources

import pyarrow as pa
import pyarrow.dataset as ds

from foldaudit.lake import tables
from foldaudit.lake.columns import COLUMNS
from foldaudit.lake.tables import Table
from foldaudit.study.schema import Rules
from foldaudit.warehouse.connection import Connection, identifier, text_literal
from foldaudit_sql import queries

# Copied as they are, into the schema `stored`.
COPIED = (
    tables.TARGETS,
    tables.REFERENCE_STATES,
    tables.FILES,
    tables.MODELS,
    tables.MODEL_CHAINS,
    tables.RUNS,
)
# Read at publication, as lake_NAME, by the queries in tables/ and checks/.
CONSULTED = (tables.CHAINS, tables.MEASUREMENTS, tables.FOUND_FILES)

_PARAMS_AS_MAP = "replace (params::json::map(varchar, varchar) as params)"


def fill_catalog(
    connection: Connection, sources: Mapping[Table, ds.Dataset | pa.Table], rules: Rules
) -> None:
    """Create everything in an empty database. A table that `sources` lacks is empty."""
    for table in (*COPIED, *CONSULTED):
        connection.register(f"lake_{table.name}", sources.get(table, table.schema.empty_table()))
    connection.execute("create schema stored")
    for table in COPIED:
        columns = f"* {_PARAMS_AS_MAP}" if "params" in table.columns else "*"
        _create(
            connection, "table", table.name, f"select {columns} from lake_{table.name}", table.grain
        )
    store_rows(
        connection, "thresholds", pa.Table.from_pylist([rules.model_dump()]), "One row: [rules]."
    )
    for query in queries("tables"):
        _create(connection, "table", query.name, query.sql, query.doc)
    connection.execute(resources.files("foldaudit_sql").joinpath("macros.sql").read_text("utf-8"))
    for query in queries("views"):
        _create(connection, "view", query.name, query.sql, query.doc)


def store_rows(connection: Connection, name: str, rows: pa.Table, doc: str) -> None:
    """Add a table of settings or bookkeeping, whose columns are not in the registry."""
    connection.from_arrow(rows).create(f"stored.{name}")
    connection.execute(f"comment on table stored.{name} is {text_literal(doc)}")


def _create(connection: Connection, kind: str, name: str, sql: str, doc: str) -> None:
    qualified = f"stored.{name}" if kind == "table" else name
    connection.execute(f"create {kind} {qualified} as\n{sql}")
    comments = [f"comment on {kind} {qualified} is {text_literal(doc)}"] + [
        f"comment on column {qualified}.{identifier(column)} is {text_literal(COLUMNS[column].doc)}"
        for column in connection.sql(f"from {qualified}").columns
    ]
    connection.execute(";".join(comments))
