"""Running a user's SQL, which may read the warehouse and nothing else."""

from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from foldaudit.errors import UserError
from foldaudit.warehouse.connection import Connection

LIST_VIEWS = """
    select table_name as name, comment as description from (
        select view_name as table_name, comment, database_name, schema_name from duckdb_views()
        union all
        select table_name, comment, database_name, schema_name from duckdb_tables()
        union all
        select function_name || '(' || array_to_string(parameters, ', ') || ')', comment,
            database_name, schema_name
        from duckdb_functions() where function_type = 'table_macro'
    )
    where database_name = 'warehouse' and schema_name = 'main'
    order by name
"""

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
def explained_errors() -> Iterator[None]:
    """Turn DuckDB's complaint about a user's query into a message."""
    try:
        yield
    except duckdb.Error as error:
        mend = "`foldaudit sql STUDY` lists the views, and `describe VIEW` a view's columns"
        raise UserError(f"{error}\n{mend}") from error
