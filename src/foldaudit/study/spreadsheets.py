"""Users' CSV, TSV and xlsx tables, read as text: no cell's type is guessed."""

import csv
import io
import zipfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import fastexcel

from foldaudit.errors import UserError
from foldaudit.limits import MAX_FILE_BYTES, MAX_TYPED_FILE_BYTES
from foldaudit.study.typed_files import read_typed_file, read_typed_text

_SEPARATORS = "\t;,|"
_SAMPLE_CHARACTERS = 100_000


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: list[str]


def is_workbook(file: Path) -> bool:
    return file.suffix.lower() in (".xlsx", ".xlsm", ".ods")


def read_rows(file: Path, limit: int = MAX_TYPED_FILE_BYTES) -> list[Row]:
    """Return the rows that aren't empty, with cells stripped and padded to one width."""
    try:
        grid = _workbook_cells(file, limit) if is_workbook(file) else _text_cells(file, limit)
    except (csv.Error, fastexcel.FastExcelError, zipfile.BadZipFile) as error:
        raise UserError(f"{file}: not a readable table ({error}). Save it again") from error
    width = max(map(len, grid), default=0)
    rows = (
        Row(number, [cell.strip() for cell in cells] + [""] * (width - len(cells)))
        for number, cells in enumerate(grid, start=1)
    )
    return [row for row in rows if any(row.cells)]


def _text_cells(file: Path, limit: int) -> list[list[str]]:
    text = read_typed_text(file, limit)
    separator = max(_SEPARATORS, key=lambda each: _regularity(text[:_SAMPLE_CHARACTERS], each))
    return _split(text, separator)


def _split(text: str, separator: str) -> list[list[str]]:
    lines = io.StringIO(text, newline="")
    return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))


def _regularity(text: str, separator: str) -> int:
    """Count the rows that this separator splits into the commonest number of cells."""
    widths = Counter(len(cells) for cells in _split(text, separator) if len(cells) > 1)
    return max(widths.values(), default=0)


def _workbook_cells(file: Path, limit: int) -> list[list[str]]:
    """Return the first sheet that holds anything."""
    data = read_typed_file(file, limit)
    if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).filelist) > MAX_FILE_BYTES:
        raise UserError(f"{file}: too large when unpacked. Is it the right file?")
    workbook = fastexcel.read_excel(data)
    for name in workbook.sheet_names:
        sheet = workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        if sheet.height:
            return [[cell or "" for cell in cells] for cells in sheet.to_polars().rows()]
    return []
