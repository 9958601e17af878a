"""Multiple sequence alignments in a3m format: upper case for columns, lower case for insertions."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from foldaudit._base.errors import UserError
from foldaudit._base.limits import MAX_FILE_BYTES
from foldaudit.study.text_files import read_user_text

GAP = "-"
_INSERTION = re.compile(r"[a-z.]+")


class Aligned(NamedTuple):
    name: str
    text: str

    @property
    def columns(self) -> str:
        return _INSERTION.sub("", self.text)


def read_a3m(file: Path) -> list[Aligned]:
    """Return the sequences of one chain's alignment, the query first."""
    before, *entries = re.split(r"(?m)^>", read_user_text(file, MAX_FILE_BYTES).replace("\0", ""))
    if re.match(r"#\d+,", before):
        raise UserError(f"{file}: this alignment is of a complex. Give one chain's")
    split = (entry.partition("\n") for entry in entries)
    msa = [Aligned(name.strip(), "".join(text.split())) for name, _, text in split]
    if not msa or not re.fullmatch("[A-Z]+", msa[0].text):
        raise UserError(
            f"{file}: not an a3m file. It starts with >NAME, then the query in capitals"
        )
    for sequence in msa:
        if not re.fullmatch(f"[A-Z-]{{{len(msa[0].text)}}}", sequence.columns):
            raise UserError(
                f"{file}: '{sequence.name[:40]}' isn't aligned with the query. Is it cut off?"
            )
    return msa


def a3m_text(msa: Iterable[Aligned]) -> str:
    return "".join(f">{sequence.name}\n{sequence.text}\n" for sequence in msa)
