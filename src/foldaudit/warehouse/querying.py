"""Running a user's SQL, which may read the warehouse and nothing else."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from foldaudit._base.errors import UserError
from foldaudit._base.wording import listed
from foldaudit.warehouse.connection import Connection

_LIKE_COLUMNS = """
    select column_name, list(table_name order by table_name not like 'model%', table_name)
    from duckdb_columns
    where schema_name = 'main' and contains(column_name, lower(?))
    group by column_name
    order by length(column_name), column_name
    limit 3
"""
_MISSING_COLUMN = re.compile(r'Referenced column "(.*?)" not found')

# A PIVOT arrives as several statements in one.
_READING = (duckdb.StatementType.SELECT, duckdb.StatementType.MULTI)


def user_query(connection: Connection, query: str) -> duckdb.DuckDBPyRelation:
    """Bind a query. The connection can't reach any file afterwards. Raises duckdb.Error."""
    connection.execute("set enable_external_access = false; set lock_configuration = true")
    # A read-only connection could still overwrite files with COPY TO.
    statements = connection.extract_statements(query)
    if not statements or any(statement.type not in _READING for statement in statements):
        raise UserError("only queries are allowed here: SELECT, FROM, DESCRIBE, SUMMARIZE, PIVOT")
    relation = connection.sql(query)
    if relation is None:
        raise UserError("the query returns no rows. End it with a SELECT")
    return relation


def register_selection(connection: Connection, query: str) -> None:
    """Make the table `selection` of a query's `model_id`, and its `target` if it has one."""
    relation = user_query(connection, query)
    columns = [name for name in relation.columns if name.lower() in ("model_id", "target")]
    if "model_id" not in map(str.lower, columns):
        raise UserError("the query must return a column `model_id`, as `from model_states` does")
    connection.register("selection", relation.select(*columns).to_arrow_table())


@contextmanager
def explained_errors(connection: Connection) -> Iterator[None]:
    """Turn DuckDB's complaint about a user's query into a message."""
    try:
        yield
    except duckdb.Error as error:
        missing = _MISSING_COLUMN.search(str(error))
        places = _find_columns(connection, missing[1]) if missing else []
        mend = "`foldaudit sql STUDY` lists the views, and `describe VIEW` a view's columns"
        raise UserError("\n".join([str(error), *places, mend])) from error


def _find_columns(connection: Connection, name: str) -> list[str]:
    """Say which views have a column of this name, or of one that contains it."""
    rows = connection.execute(_LIKE_COLUMNS, [name]).fetchall()
    return [f"{column} is in {listed(views)}" for column, views in rows]
