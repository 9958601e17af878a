"""Applying the warehouse's own SQL to measurements, in a database that lives in memory."""

from collections.abc import Mapping
from functools import cache
from threading import Lock

import polars as pl
import pyarrow as pa

from foldaudit.lake.tables import Table
from foldaudit.study.schema import Rules
from foldaudit.warehouse import computed_tables, generated
from foldaudit.warehouse.catalog import CONSULTED, COPIED, insert_rows
from foldaudit.warehouse.connection import Connection, open_in_memory
from foldaudit_sql import Query, queries_behind

TARGET = "states"  # the name of the only target

_VERDICTS = """
    select
        structure_id, state, states.unscored_reason, nearest_state, is_between, progress,
        is_physical
    from internal.chain_states as states
    left join stored.chain_geometry using (target, structure_id, chain)
"""
_SCORES = "select * exclude (target, chain) from internal.shown_scores"

_lock = Lock()


def judge(rows: Mapping[Table, pa.Table]) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return a row per chain with its state, and a row per chain and state with its scores.

    `rows` are those that a lake would hold. Each chain must have a `structure_id` of its own.
    """
    with _lock:
        connection = _database()
        connection.execute("begin")
        try:
            for table, own in rows.items():
                if len(own):
                    connection.from_arrow(own).insert_into(_name(table))
            for query in _queries():
                if query.folder == "staging":
                    connection.execute(f"insert into {query.full_name}\n{query.sql}")
            return connection.sql(_VERDICTS).pl(), connection.sql(_SCORES).pl()
        finally:
            connection.execute("rollback")


@cache
def _queries() -> list[Query]:
    return queries_behind("internal.chain_states", "internal.shown_scores")


@cache
def _database() -> Connection:
    """Define what the rule reads, with no rows. That takes longer than applying it."""
    connection = open_in_memory()
    connection.execute("create schema stored; create schema internal")
    for table in (*COPIED, *CONSULTED, computed_tables.KINDS):
        connection.from_arrow(table.schema.empty_table()).create(_name(table))
    insert_rows(connection, computed_tables.KINDS, generated.kind_rows())
    connection.from_arrow(generated.threshold_rows({TARGET: Rules()})).create("lake_thresholds")
    for statement in (*generated.generated_macros(), *generated.measurement_views()):
        connection.execute(statement)
    for query in _queries():
        if query.folder == "staging":
            connection.execute(f"create table {query.full_name} as\n{query.sql}\nwith no data")
        else:
            is_macro = query.creates.startswith("macro")
            connection.execute(
                query.sql if is_macro else f"create view {query.full_name} as\n{query.sql}"
            )
    return connection


def _name(table: Table) -> str:
    return f"lake_{table.name}" if table in CONSULTED else f"stored.{table.name}"
