"""Preparing PDB text for gemmi, which stops at the first END and knows only standard columns."""

import re
from collections.abc import Iterator
from itertools import accumulate, count
from typing import NamedTuple

import gemmi
import numpy as np

from foldaudit._base.errors import BadFileError
from foldaudit.structures.damage import ATOM_RECORDS, CUT_OFF
from foldaudit.structures.residue_names import short_name
from foldaudit.structures.runs import Site, number_runs

# `cat` glues a file's first line to an END that has no newline, so that is looked for too.
_FIRST_RECORD = rb"ATOM  |HETATM|MODEL|HEADER|TITLE|REMARK|CRYST1|PARENT|EXPDTA|SEQRES|COMPND"
_GLUED_END = re.compile(rb"\nEND *(?=%s)" % _FIRST_RECORD)
_BOUNDARY = re.compile(
    rb"\n(?:((?i:ENDMDL|END(?=\b|%s))|MODEL(?![A-Z_]))|TER[^\n]*)" % _FIRST_RECORD
)
_STARTS_BOUNDARY = np.isin(np.arange(256), list(b"EeMT"))
_OWN_HEADER = re.compile(rb"\n(?:EXPDTA|SEQRES)")
_ATOM = re.compile(rb"\n(?:ATOM  |HETATM)")
_CELL = re.compile(rb"\nCRYST1[^\n]*")
_X_COLUMN = re.compile(rb"(\n(?:ATOM  |HETATM).{24}).{8}")
# Entries from before 1996 carry their id and a line number where elements now stand.
_OLD_STYLE_HEADER = re.compile(rb"\nHEADER.{66}\d\w{3} *\d+\r?\n")
_OLD_LINE_LENGTH = 72
_NAME, _CHAIN, _SEGMENT = slice(17, 21), slice(20, 22), slice(72, 76)
# These have no protonation states, so a letter after one belongs to a two-letter chain id.
_PLAIN_NAMES = frozenset(b"ALA ASN GLN GLY ILE LEU MET PHE PRO TRP VAL".split())


class ModelText(NamedTuple):
    """One model, with the header that it stands under. Each line of both follows a newline."""

    header: bytes
    atoms: memoryview  # not a copy, which would cost a fifth of the parse
    has_inner_ter: bool  # one that is followed by more of the same chain id
    starts_entry: bool  # it is the file's first, follows an END, or has a header of its own


def split_models(data: bytes) -> list[ModelText]:
    """Part the text at each MODEL, ENDMDL and END, in whatever order they come."""
    text = b"\n" + data
    boundaries = _boundaries(text)
    if any(each[1] == b"END" and _GLUED_END.match(text, each.start()) for each in boundaries):
        return split_models(_GLUED_END.sub(b"\nEND\n", text)[1:])
    models: list[ModelText] = []
    header = cell = b""
    start, starts_entry, has_inner_ter, is_open = 0, True, False, False
    for boundary in [*boundaries, None]:
        if boundary and not boundary[1]:
            has_inner_ter |= _is_inside_chain(text, boundary)
            continue
        stop = boundary.start() if boundary else len(text)
        atom = _ATOM.search(text, start, stop)
        lines = text[start : atom.start() if atom else stop].lstrip(b"0123456789 \r")
        if not starts_entry and _OWN_HEADER.search(lines):
            header, starts_entry = b"", True
        header += lines if starts_entry else b""
        # GROMACS gives each frame its box, and VMD gives one for all.
        cell = own[0] if (own := _CELL.search(lines)) else cell
        if boundary is None and is_open:
            raise BadFileError(f"{CUT_OFF}: its last MODEL has no ENDMDL")
        if boundary is None and atom and models and _stops_early(text[atom.start() :], models[-1]):
            raise BadFileError(f"{CUT_OFF}: its last model has no END, and fewer atoms")
        if atom:
            atoms = memoryview(text)[atom.start() : stop]
            models.append(ModelText(header + cell, atoms, has_inner_ter, starts_entry))
            starts_entry = has_inner_ter = False
        if boundary:
            start, is_open = boundary.end(), boundary[1] == b"MODEL"
            if boundary[1].upper() == b"END" and not starts_entry:
                header, starts_entry = b"", True
    return models or [ModelText(header, memoryview(b""), False, True)]


def read_model(model: ModelText, by_runs: bool = False) -> gemmi.Structure:
    """Parse a model. If asked, or if it shows the need, each residue's `segment` is its run."""
    text = b"".join((model.header, model.atoms, b"\n"))
    if _OLD_STYLE_HEADER.match(text):
        text = b"\n".join(line[:_OLD_LINE_LENGTH] for line in text.split(b"\n"))
    entry = gemmi.read_pdb_string(text)
    if by_runs or model.has_inner_ter or _has_odd_ids(entry):
        entry = gemmi.read_pdb_string(_untangled(text))
    return entry


def with_places_as_x(model: ModelText) -> ModelText:
    """Replace each atom's x by its place in the file, which then survives gemmi's regrouping."""
    places = count()
    numbered = _X_COLUMN.sub(lambda line: b"%s%8d" % (line[1], next(places)), model.atoms)
    return model._replace(atoms=memoryview(numbered))


def _boundaries(text: bytes) -> list[re.Match[bytes]]:
    """Find each MODEL, ENDMDL, END and TER. A search by the pattern alone takes twice as long."""
    letters = np.frombuffer(text, np.uint8)
    newlines = np.flatnonzero(letters[:-1] == ord("\n"))
    starts = newlines[_STARTS_BOUNDARY[letters[newlines + 1]]].tolist()
    return [boundary for start in starts if (boundary := _BOUNDARY.match(text, start))]


def _stops_early(atoms: bytes, previous: ModelText) -> bool:
    is_open = atoms.rstrip().rpartition(b"\n")[2].startswith(ATOM_RECORDS)
    return is_open and len(_ATOM.findall(atoms)) < len(_ATOM.findall(previous.atoms))


def _is_inside_chain(text: bytes, ter: re.Match[bytes]) -> bool:
    before = text[text.rfind(b"\n", 0, ter.start()) + 1 : ter.start()]
    after = text[ter.end() + 1 : ter.end() + 23]
    is_polymer = after.startswith(b"ATOM") or after[_NAME].startswith(b"MSE")
    return is_polymer and after[21:22] == before[21:22]


def _has_odd_ids(entry: gemmi.Structure) -> bool:
    """Look for the traces of four-letter residue names, and for several segments in a chain."""
    chains = list(entry[0])
    names = {chain.name for chain in chains}
    if any(len(name) > 1 for name in names) or ("" in names and len(names) > 1):
        return True
    ends = {(chain.name, chain[end].segment) for chain in chains for end in (0, -1)}
    return len(ends) > len(names)


def _untangled(text: bytes) -> bytes:
    """Return the text with three-letter names for amino acids, and with runs as segment ids."""
    lines = text.splitlines()
    n_ters = list(accumulate(line.startswith(b"TER") for line in lines))
    rows = [row for row, line in enumerate(lines) if line.startswith(ATOM_RECORDS)]
    atoms = list(_with_short_names([_padded(lines[row]) for row in rows]))
    sites = (
        Site(line[_CHAIN], line[17:27], line[12:17], line[_SEGMENT].strip(), n_ters[row])
        for row, line in zip(rows, atoms, strict=True)
    )
    for row, line, run in zip(rows, atoms, number_runs(sites), strict=True):
        lines[row] = b"%s%4x%s" % (line[: _SEGMENT.start], run % 16**4, line[_SEGMENT.stop :])
    return b"\n".join([*lines, b""])


def _padded(line: bytes) -> bytes:
    """Lengthen a line to its segment id, with the numbers that gemmi assumes for a short one."""
    if len(line) < 58:
        line = line[:54] + b"  1.00"
    if len(line) < 64:
        line = line[:60].ljust(60) + b" 20.00"
    return line.ljust(_SEGMENT.stop)


def _with_short_names(atoms: list[bytes]) -> Iterator[bytes]:
    """Column 21 holds a residue's fourth letter or a chain's first, depending on the program."""
    chains = {line[_CHAIN] for line in atoms if line[17:20] in _PLAIN_NAMES}
    for line in atoms:
        name = line[_CHAIN] not in chains and short_name(line[_NAME].decode("latin-1").strip())
        yield b"%s%s %s" % (line[:17], name.encode(), line[21:]) if name else line
