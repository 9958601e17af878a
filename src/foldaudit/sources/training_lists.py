"""Training lists as people have them: ragged, one id a line, FASTA, or a column of a table."""

import re
from pathlib import Path

from foldaudit._base.errors import UserError, suggest
from foldaudit._base.limits import MAX_FILE_BYTES
from foldaudit.structures.ids import ChainId, is_id, split_chain_id
from foldaudit.study.spreadsheets import Row, heading_key, is_workbook, read_rows, split_header
from foldaudit.study.text_files import read_user_text

_ID_HEADING = re.compile(r"(pdb|entry|structure|chain)?_?(id|code|name|chain)?s?")
_CHAIN_HEADING = re.compile(r"(auth_)?(chain|asym)(_?id)?")
_COMMENT = re.compile(r"#.*")
_TOKEN = re.compile(r"[^\s,;\"']+")


def read_training_list(file: Path, column: str | None = None) -> set[ChainId]:
    text = "" if is_workbook(file) or column else read_user_text(file, MAX_FILE_BYTES)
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


def _from_table(file: Path, rows: list[Row], wanted: str | None) -> list[ChainId]:
    header, rows = split_header(
        [row for row in rows if not row.cells[0].startswith("#")], _id_columns
    )
    if not rows:
        raise UserError(f"{file}: it holds no PDB id, such as 2oug or 2oug_C")
    header = header or [""] * len(rows[0].cells)
    headings = [heading_key(heading) for heading in header]
    column = _id_column(file, header, next(filter(None, map(_id_columns, rows))), wanted)
    chain = next(
        (i for i, h in enumerate(headings) if i != column and _CHAIN_HEADING.fullmatch(h)), None
    )
    listed: list[ChainId] = []
    for row in rows:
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


def _parse(token: str) -> ChainId | None:
    return None if token.isdigit() and len(token) > 4 else split_chain_id(token)


def _id_columns(row: Row) -> list[int]:
    tokens = map(_TOKEN.findall, row.cells)
    return [index for index, own in enumerate(tokens) if own and all(map(is_id, own))]


def _id_column(file: Path, header: list[str], columns: list[int], wanted: str | None) -> int:
    if wanted is not None:
        folded = [heading.casefold() for heading in header]
        if wanted.casefold() not in folded:
            raise UserError(f"{file}: there is no column '{wanted}'. {suggest(wanted, header)}")
        return folded.index(wanted.casefold())
    if len(columns) > 1:
        columns = [
            i for i in columns if header[i] and _ID_HEADING.fullmatch(heading_key(header[i]))
        ]
    if len(columns) != 1:
        raise UserError(f"{file}: several columns hold ids. Name one with `column` under [weights]")
    return columns[0]


def _with_author_chains(listed: set[ChainId]) -> set[ChainId]:
    """Mend two kinds of list in which what follows the id is not quite an author's chain."""
    chains = {chain for _, chain in listed if chain}
    if all(chain.isdigit() for chain in chains):  # RCSB's entities, such as 4HHB_1
        return {(pdb_id, None) for pdb_id, _ in listed}
    if all(chain == chain.lower() for chain in chains):  # the whole file was put in lower case
        return listed | {(pdb_id, chain and chain.upper()) for pdb_id, chain in listed}
    return listed
