"""Row counts, column schemas and previews, as the Dagster UI shows them."""

from collections.abc import Mapping, Sequence
from typing import Any

import dagster as dg

from foldaudit.lake.columns import COLUMNS
from foldaudit.lake.store import Lake
from foldaudit.lake.tables import Table
from foldaudit.warehouse.connection import Connection

_PREVIEW_ROWS = 10
_PREVIEW_CHARACTERS = 80


def column_schema(table: Table) -> dict[str, Any]:
    return _schema({field.name: field.type for field in table.schema})


def view_schema(connection: Connection, view: str) -> dict[str, Any]:
    relation = connection.view(view)
    return _schema(dict(zip(relation.columns, relation.types, strict=True)))


def _schema(types: Mapping[str, object]) -> dict[str, Any]:
    columns = [dg.TableColumn(name, str(kind), COLUMNS[name].doc) for name, kind in types.items()]
    return {"dagster/column_schema": dg.TableSchema(columns)}


def table_metadata(lake: Lake, table: Table, **others: Table) -> dict[str, Any]:
    """Describe an asset's main table, and preview any others under the given labels."""
    previews = {
        label: preview(lake.dataset(each).head(_PREVIEW_ROWS).to_pylist())
        for label, each in {"preview": table, **others}.items()
    }
    return {"dagster/row_count": lake.row_count(table), **column_schema(table), **previews}


def preview(rows: Sequence[Mapping[str, Any]]) -> dg.MetadataValue[Any]:
    """Show rows as a table, which unlike Markdown leaves users' names as text."""
    if not rows:
        return dg.MetadataValue.text("No rows")
    records = [dg.TableRecord({name: _cell(value) for name, value in row.items()}) for row in rows]
    return dg.MetadataValue.table(
        records, dg.TableSchema([dg.TableColumn(name) for name in rows[0]])
    )


def _cell(value: object) -> str:
    text = "" if value is None else f"{value:.4g}" if isinstance(value, float) else str(value)
    return text if len(text) <= _PREVIEW_CHARACTERS else f"…{text[-_PREVIEW_CHARACTERS:]}"
