"""[tables.NAME]: the user's own tables, beside the views."""

from pathlib import Path

import pyarrow as pa

from foldaudit._base.fingerprints import file_stamp
from foldaudit.study.loading import Study
from foldaudit.study.user_tables import read_user_table
from foldaudit.warehouse.connection import Connection, identifier, text_literal
from foldaudit_sql import catalog_queries

_SUFFIXES = (".csv", ".tsv", ".xlsx")


def user_table_stamps(study: Study) -> list[str]:
    """Return what changes when a table does."""
    files = (file for table in study.settings.tables.values() for file in _files(study, table.path))
    return [f"{file.name} {file_stamp(file)}" for file in files]


def read_user_tables(study: Study) -> dict[str, pa.Table]:
    """Return each table by its name. Refuses one that can't be published."""
    taken = {query.name for query in catalog_queries() if query.full_name == query.name}
    for name in study.settings.tables:
        if name.casefold() in taken:
            raise study.error(
                f"tables.{name}: a view or another table has that name. Choose another"
            )
        taken.add(name.casefold())
    return {n: read_user_table(_files(study, t.path)) for n, t in study.settings.tables.items()}


def add_user_tables(connection: Connection, study: Study) -> None:
    for name, rows in read_user_tables(study).items():
        connection.register("incoming", rows)
        own = f"warehouse.main.{identifier(name)}"
        comment = text_literal(f"Your own table, from {study.settings.tables[name].path}.")
        connection.execute(
            f"create table {own} as from temp.incoming; comment on table {own} is {comment}"
        )


def _files(study: Study, path: str) -> list[Path]:
    given = study.resolve(path)
    found = [given] if given.is_file() else []
    if given.is_dir():
        tables = (file for file in given.iterdir() if file.suffix.lower() in _SUFFIXES)
        found = sorted(file for file in tables if not file.name.startswith((".", "~$")))
    if not found:
        raise study.error(f"[tables]: {given} is no CSV, TSV or xlsx file, nor a folder of them")
    return found
