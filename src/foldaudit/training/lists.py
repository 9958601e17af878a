"""Training lists as people have them: ragged, one id a line, FASTA, or a column of a table."""

import re
from pathlib import Path

from foldaudit.errors import UserError, suggest
from foldaudit.limits import MAX_FILE_BYTES
from foldaudit.structures.ids import split_chain_id
from foldaudit.study.spreadsheets import Row, is_workbook, read_rows
from foldaudit.study.typed_files import read_typed_text

Listed = tuple[str, str | None]  # an id and a chain; None for the whole entry

_ID_HEADING = re.compile(r"(pdb|entry|structure|chain)?_?(id|code|name|chain)?s?")
_CHAIN_HEADING = re.compile(r"(auth_)?(chain|asym)(_?id)?")
_COMMENT = re.compile(r"#.*")
_TOKEN = re.compile(r"[^\s,;\"']+")


def read_training_list(file: Path, column: str | None = None) -> set[Listed]:
    text = "" if is_workbook(file) or column else read_typed_text(file, MAX_FILE_BYTES)
    is_fasta = text.lstrip().startswith(">")
    tokens = (
        re.findall(r"(?m)^>([^\s|]+)", text) if is_fasta else _TOKEN.findall(_COMMENT.sub("", text))
    )
    listed = set(map(_parse, tokens))
    if None in listed or not listed:
        if is_fasta:
            bad = next(token for token in tokens if not _parse(token))
            raise UserError(f"{file}: '{bad}' is no PDB id")
        listed = set(_from_table(file, read_rows(file, MAX_FILE_BYTES), column))
    return _with_author_chains({each for each in listed if each})


def _from_table(file: Path, rows: list[Row], wanted: str | None) -> list[Listed]:
    rows = [row for row in rows if not row.cells[0].startswith("#")]
    first = next((i for i, row in enumerate(rows) if any(map(_is_id, row.cells))), None)
    if first is None:
        raise UserError(f"{file}: it holds no PDB id, such as 2oug or 2oug_C")
    header = rows[first - 1].cells if first else [""] * len(rows[0].cells)
    headings = [re.sub(r"\W+", "_", heading.lower()) for heading in header]
    column = _id_column(file, header, headings, rows[first].cells, wanted)
    chain = next(
        (i for i, h in enumerate(headings) if i != column and _CHAIN_HEADING.fullmatch(h)), None
    )
    listed: list[Listed] = []
    for row in rows[first:]:
        # A ragged list under a title arrives here as one column.
        for token in _TOKEN.findall(row.cells[column]):
            if (parts := _parse(token)) is None:
                raise UserError(
                    f"{file}, row {row.number}: '{token}' is no PDB id. A spreadsheet turns ids "
                    "such as 1e10 into numbers or dates: type it again"
                )
            own_chains = _TOKEN.findall(row.cells[chain]) if chain is not None else []
            listed += (
                [(parts[0], name) for name in own_chains]
                if not parts[1] and own_chains
                else [parts]
            )
    return listed


def _parse(token: str) -> Listed | None:
    return None if token.isdigit() and len(token) > 4 else split_chain_id(token)


def _is_id(cell: str) -> bool:
    parts = [split_chain_id(token) for token in _TOKEN.findall(cell)]
    return bool(parts) and all(each and not each[0].isdigit() for each in parts)


def _id_column(
    file: Path, header: list[str], headings: list[str], sample: list[str], wanted: str | None
) -> int:
    if wanted is not None:
        folded = [heading.casefold() for heading in header]
        if wanted.casefold() not in folded:
            raise UserError(f"{file}: there is no column '{wanted}'. {suggest(wanted, header)}")
        return folded.index(wanted.casefold())
    columns = [index for index, cell in enumerate(sample) if _is_id(cell)]
    if len(columns) > 1:
        columns = [i for i in columns if headings[i] and _ID_HEADING.fullmatch(headings[i])]
    if len(columns) != 1:
        raise UserError(f"{file}: several columns hold ids. Name one with `column` under [weights]")
    return columns[0]


def _with_author_chains(listed: set[Listed]) -> set[Listed]:
    """Mend two kinds of list in which what follows the id is not quite an author's chain."""
    chains = {chain for _, chain in listed if chain}
    if all(chain.isdigit() for chain in chains):  # RCSB's entities, such as 4HHB_1
        return {(pdb_id, None) for pdb_id, _ in listed}
    if all(chain == chain.lower() for chain in chains):  # the whole file was put in lower case
        return listed | {(pdb_id, chain and chain.upper()) for pdb_id, chain in listed}
    return listed
