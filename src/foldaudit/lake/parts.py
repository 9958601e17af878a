"""Parts: Parquet files, written once and named after their checksum."""

import hashlib
from pathlib import Path

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from foldaudit.lake import writing
from foldaudit.lake.paths import TABLES_FOLDER
from foldaudit.lake.tables import STRUCTURES, Table

_NAME_DIGITS = 24
# Neighbouring atoms are close, so differences pack into far fewer bits than positions do.
_ENCODINGS = {
    **dict.fromkeys(("x", "y", "z"), "DELTA_BINARY_PACKED"),
    **dict.fromkeys(("b_factors", "plddts"), "BYTE_STREAM_SPLIT"),
}
# A worker reads one row group of structures at a time.
_STRUCTURES_PER_ROW_GROUP = 128
_ROWS_PER_ROW_GROUP = 32_768


class Part(msgspec.Struct, frozen=True):
    table: str
    sha256: str
    rows: int
    size: int

    @property
    def path(self) -> str:
        """Relative to the lake."""
        return f"{TABLES_FOLDER}/{self.table}/{self.sha256[:_NAME_DIGITS]}.parquet"


def write_part(root: Path, table: Table, rows: pa.Table) -> Part:
    """Write rows into the lake at `root`. Nobody reads them until a commit lists the part."""
    buffer = pa.BufferOutputStream()
    pq.write_table(
        rows.select(table.columns).cast(table.schema),
        buffer,
        compression="zstd",
        row_group_size=_STRUCTURES_PER_ROW_GROUP if table == STRUCTURES else _ROWS_PER_ROW_GROUP,
        use_dictionary=[name for name in table.columns if name not in _ENCODINGS],
        column_encoding={f"{name}.list.element": encoding for name, encoding in _ENCODINGS.items()},
        write_statistics=False,
        write_page_checksum=True,
    )
    data = buffer.getvalue().to_pybytes()
    part = Part(table.name, hashlib.sha256(data).hexdigest(), rows.num_rows, len(data))
    file = root / part.path
    if not file.exists() or file_checksum(file) != part.sha256:
        writing.write_file(file, data)
    return part


def file_checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
