"""The registry of columns. One quantity has one name, type and meaning everywhere."""

import msgspec
import pyarrow as pa

from foldaudit._base.columns import Column
from foldaudit.metrics.registry import METRIC_COLUMNS
from foldaudit_sql import column_declarations

_LIST_SUFFIX = "[]"

COLUMNS = msgspec.convert(column_declarations(), dict[str, Column]) | METRIC_COLUMNS


def arrow_type(name: str) -> pa.DataType:
    alias = COLUMNS[name].type
    assert alias is not None, f"{name} is stored, so it needs a type"
    item = pa.type_for_alias(alias.removesuffix(_LIST_SUFFIX))
    return pa.list_(item) if alias.endswith(_LIST_SUFFIX) else item
