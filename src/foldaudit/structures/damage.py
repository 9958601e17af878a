"""Signs that a file is not a whole, sound structure. gemmi reads all of these without a word."""

import re
from itertools import islice

import numpy as np

from foldaudit._base.arrays import Floats
from foldaudit._base.errors import BadFileError
from foldaudit._base.limits import MAX_COORDINATE
from foldaudit.structures.model import BACKBONE, Topology
from foldaudit.structures.topology import Selection

CUT_OFF = "cut off, or still being written"

_WEB_PAGE = re.compile(rb"\s*<(?:!doctype|html|head|\?xml)", re.IGNORECASE)
# The coordinates of an atom that has anything but the usual three numbers.
_ODD_FIELDS = re.compile(
    rb"\n(?:ATOM  |HETATM).{24}(?!(?:[ \d-]{3}\d\.\d{3}){3})(.{8})(.{8})(.{8})"
)
_ZERO = re.compile(rb"0\.000(?<=  [ -]0\.000)")
ATOM_RECORDS = (b"ATOM  ", b"HETATM")
_END_OF_COORDINATES = 54  # the column, in a PDB file


class FailedModelError(BadFileError):
    """A model's residues are known, but its coordinates are of no use."""

    def __init__(self, reason: str, selection: Selection) -> None:
        super().__init__(reason)
        self.selection = selection


def refuse_non_structure(data: bytes) -> None:
    start = data[:1024]
    if not data or data.isspace():
        raise BadFileError("the file is empty")
    if _WEB_PAGE.match(start):
        raise BadFileError("a web page, not a structure: probably a failed download")
    if start.startswith(b"version https://git-lfs"):
        raise BadFileError("a Git LFS pointer, not the structure itself: run `git lfs pull`")
    if b"\0" in start:
        raise BadFileError("binary data, not a PDB or mmCIF file")
    # gemmi would read a file with a hole as a shorter structure. Padding after the end is harmless.
    text, zero, rest = data.partition(b"\0")
    if zero and (rest.strip(b"\0") or not text.rstrip().endswith(b"\nEND")):
        raise BadFileError("damaged: it has a block of zero bytes, as a crash or a bad copy leaves")


def refuse_unfinished_pdb(data: bytes) -> None:
    """Refuse PDB text that stops inside a line."""
    before, last = _last_two_lines(data)
    if last.startswith((b"END", b"CONECT", b"MASTER")):
        return
    is_atom = last.startswith(ATOM_RECORDS) or before.startswith(ATOM_RECORDS)
    is_short = len(last) < max(len(before.rstrip()) - 2, _END_OF_COORDINATES)
    if is_atom and is_short and not last.startswith(b"TER") and not data.endswith(b"\n"):
        raise BadFileError(f"{CUT_OFF}: the last line is incomplete")


def refuse_unfinished_prediction(data: bytes, topology: Topology) -> None:
    """Refuse a prediction that stops, with no closing line, inside a residue or its sequence."""
    last = topology.residues[-1]
    ends_among_atoms = _last_two_lines(data)[1].startswith(b"ATOM ")
    if not ends_among_atoms or last.kind != "protein" or last.chain not in topology.proteins:
        return
    alike = [other for other in topology.residues[:-1] if other.name == last.name]
    others = alike or [other for other in topology.residues[:-1] if other.kind == "protein"]
    expected = set.intersection(*(set(other.atom_names) for other in others)) if others else set()
    if not alike:
        expected &= set(BACKBONE)
    if not expected <= set(last.atom_names):
        raise BadFileError(f"{CUT_OFF}: it ends inside residue {last.name} {last.label}")
    if topology.proteins[last.chain].residues[-1] is None:
        raise BadFileError(f"{CUT_OFF}: chain {last.chain} ends before its sequence does")


def refuse_bad_coordinates(xyz: Floats, selection: Selection) -> None:
    farthest = np.abs(xyz).max()
    if not np.isfinite(farthest):
        raise FailedModelError("some coordinates are not numbers (NaN)", selection)
    if farthest >= MAX_COORDINATE:
        reason = f"impossible coordinates, {MAX_COORDINATE:,.0f} Å or more from zero"
        raise FailedModelError(reason, selection)
    if len(xyz) > 1 and xyz[0, 0] == xyz[-1, 0] and (xyz == xyz[0]).all():
        raise FailedModelError("all atoms are at one point", selection)


def refuse_unreadable_numbers(lines: memoryview, n_zeros: int, selection: Selection) -> None:
    """Refuse coordinates such as ********, which gemmi reads as zero. Lines follow a newline."""
    if sum(1 for _ in islice(_ZERO.finditer(lines), n_zeros)) == n_zeros:
        return
    try:
        np.array(_ODD_FIELDS.findall(lines)).astype(float)
    except ValueError as error:
        reason = "some coordinates are not numbers: the columns overflowed"
        raise FailedModelError(reason, selection) from error


def _last_two_lines(data: bytes) -> tuple[bytes, bytes]:
    before, last = [b"", b"", *data[-1024:].rstrip().splitlines()][-2:]
    return before, last
