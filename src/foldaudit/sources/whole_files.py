"""Refusing a file with a hole in it, which gemmi would read as a shorter structure."""

from foldaudit._base.errors import BadFileError
from foldaudit.structures.parsing import StructureFile, parse_structure_file


def parse_whole_file(data: bytes, name: str) -> StructureFile:
    """Parse a PDB or mmCIF file that has no zero bytes before its closing line."""
    file = parse_structure_file(data, name)
    text, zero, rest = data.partition(b"\0")
    if zero and (rest.strip(b"\0") or not text.rstrip().endswith(b"\nEND")):
        raise BadFileError("damaged: it has a block of zero bytes, as a crash or a bad copy leaves")
    return file
