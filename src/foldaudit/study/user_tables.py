"""A user's own table as typed columns. A column is a number only if it can be nothing else."""

import re
from contextlib import suppress
from datetime import date
from pathlib import Path

import pyarrow as pa

from foldaudit._base.errors import UserError
from foldaudit._base.limits import MAX_FILE_BYTES
from foldaudit.study.spreadsheets import Row, read_rows, split_header

_MISSING = {"", "na", "n/a", "nan", "null", "none", "#n/a", "-"}
_WHOLE = re.compile(r"[-+]?(0|[1-9]\d{0,17})")
# 1e10 is a PDB id, so an exponent needs a point or a sign. 007 is a name.
_DECIMAL = re.compile(r"[-+]?(((0|[1-9]\d*)\.\d*|\.\d+)([eE][-+]?\d+)?|[1-9]\d*[eE][-+]\d+)")
_COMMA_GROUPS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+")
_ISO_DATE = re.compile(r"\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])( 00:00:00)?")


def read_user_table(files: list[Path]) -> pa.Table:
    """Read one table, or several with their columns matched by name and a `source_file`."""
    records = [
        record | ({"source_file": file.name} if len(files) > 1 else {})
        for file in files
        for record in _records(file, read_rows(file, MAX_FILE_BYTES))
    ]
    names = dict.fromkeys(name for record in records for name in record)
    return pa.table({n: _typed(files[0], n, [r.get(n, "") for r in records]) for n in names})


def _records(file: Path, rows: list[Row]) -> list[dict[str, str]]:
    header, body = split_header(rows)
    if header is None or not body:
        raise UserError(f"{file}: the table needs a header and a row at least")
    names: dict[str, int] = {}
    for index, heading in enumerate(header):
        if heading or any(row.cells[index] for row in body):
            name = heading or f"column_{index + 1}"
            if name.casefold() in map(str.casefold, names):
                raise UserError(
                    f"{file}: two columns are called '{name}', in some case. Rename one"
                )
            names[name] = index
    return [{name: row.cells[index] for name, index in names.items()} for row in body]


def _typed(file: Path, name: str, cells: list[str]) -> pa.Array:
    values = [None if cell.lower() in _MISSING else cell for cell in cells]
    given = [value for value in values if value]

    def all_are(*patterns: re.Pattern[str], comma: str = ",") -> bool:
        return bool(given) and all(
            any(p.fullmatch(v.replace(",", comma)) for p in patterns) for v in given
        )

    if all_are(_WHOLE):
        return pa.array([value and int(value) for value in values], pa.int64())
    if all_are(_WHOLE, _COMMA_GROUPS):
        example = next(value for value in given if "," in value)
        raise UserError(
            f"{file}: '{example}' in column '{name}' is ambiguous. Write it with no comma"
        )
    if all_are(_WHOLE, _DECIMAL, comma="."):
        return pa.array(
            [value and float(value.replace(",", ".")) for value in values], pa.float64()
        )
    if all_are(_ISO_DATE):
        with suppress(ValueError):
            return pa.array(
                [value and date.fromisoformat(value[:10]) for value in values], pa.date32()
            )
    if given and {value.lower() for value in given} <= {"true", "false"}:
        return pa.array([value and value.lower() == "true" for value in values], pa.bool_())
    return pa.array([cell or None for cell in cells], pa.string())
