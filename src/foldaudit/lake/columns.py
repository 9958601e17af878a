"""The registry of columns. One quantity has one name, type and meaning everywhere."""

import tomllib
from importlib import resources

import msgspec
import pyarrow as pa

_LIST_SUFFIX = "[]"


class Column(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    doc: str
    type: str | None = None  # a pyarrow alias; None for a column that only views have
    min: float | None = None
    max: float | None = None

    @property
    def arrow_type(self) -> pa.DataType:
        assert self.type is not None
        item = pa.type_for_alias(self.type.removesuffix(_LIST_SUFFIX))
        return pa.list_(item) if self.type.endswith(_LIST_SUFFIX) else item


COLUMNS = msgspec.convert(
    tomllib.loads(resources.files("foldaudit_sql").joinpath("columns.toml").read_text("utf-8")),
    dict[str, Column],
)
