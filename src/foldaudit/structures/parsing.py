"""Reading PDB and mmCIF files, with all the models that they hold."""

from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import gemmi

from foldaudit._base.errors import BadFileError
from foldaudit.structures import damage, mmcif, pdb_text
from foldaudit.structures.entries import Entry, Part, explaining
from foldaudit.structures.formats import is_mmcif, read_file, why_unread
from foldaudit.structures.model import Structure
from foldaudit.structures.topology import Selection


@dataclass(frozen=True)
class StructureFile:
    """A file. `entry`, `block` and the method are those of its first part."""

    data: bytes
    head: Entry
    later_parts: Sequence[Part]  # parsed when their turn comes

    @property
    def entry(self) -> gemmi.Structure:
        return self.head.entry

    @property
    def block(self) -> gemmi.cif.Block | None:
        """None for PDB format."""
        return self.head.block

    @property
    def declared_method(self) -> str:
        return self.head.declared_method

    @property
    def experiment(self) -> str | None:
        """The declared method, if it is an experimental one."""
        return self.head.experiment

    @property
    def has_several_entries(self) -> bool:
        """Whether more atoms follow an END, or the first mmCIF block."""
        return any(map(_starts_entry, self.later_parts))

    @property
    def first(self) -> Structure:
        return self._first[1]

    @cached_property
    def selection(self) -> Selection:
        """The first model's atoms, by their places in the file, as a trajectory counts them."""
        try:
            return self.head.in_file_order(self._first[0])
        except damage.FailedModelError as error:  # a trajectory needs only its residues
            return self.head.in_file_order(error.selection)

    def frames(self) -> Iterator[Structure]:
        """Yield each model; of an experimental entry (NMR), only the first."""
        for _, model in self.models():
            if isinstance(model, BadFileError):
                raise model
            yield model

    def models(self) -> Iterator[tuple[Entry, Structure | BadFileError]]:
        """Yield each model, or what is wrong with it, and the part whose header it stands under."""
        entry = self.head
        yield from self._models_of(entry)
        for part in self.later_parts:
            if entry.experiment and not _starts_entry(part):
                continue
            try:
                entry = Entry.parse(part, self.head.name)
            except BadFileError as error:
                yield entry, error
            else:
                yield from self._models_of(entry)

    def _models_of(self, entry: Entry) -> Iterator[tuple[Entry, Structure | BadFileError]]:
        for index in range(entry.n_models):
            try:
                model = self.first if entry is self.head and not index else entry.read(index)[1]
            except BadFileError as error:
                yield entry, error
            else:
                yield entry, model

    @cached_property
    def _first(self) -> tuple[Selection, Structure]:
        return self.head.read(0)


def read_structure_file(path: Path) -> StructureFile:
    """Parse a PDB or mmCIF file, compressed or not. Raises BadFileError."""
    return parse_structure_file(read_file(path), path.name)


def parse_structure_file(data: bytes, name: str) -> StructureFile:
    """Parse the text of the file `name`, refusing it unless its first model is whole and sound."""
    file = open_structure_file(data, name)
    file.first  # noqa: B018 - reading it checks it
    return file


def parse_header(data: bytes, name: str) -> StructureFile:
    """Parse a file without its atoms where that works, which is many times faster."""
    if (first_row := data.find(b"\nATOM ")) > 0:
        # In mmCIF one row stays, so that the table is still valid. Revisions may follow it.
        last_row = max(data.rfind(b"\nATOM "), data.rfind(b"\nHETATM "))
        rest = data[last_row:] if is_mmcif(name) else b"\nEND\n"
        with suppress(BadFileError):  # another table may refer to the atoms
            return open_structure_file(data[:first_row] + rest, name)
    return open_structure_file(data, name)


def open_structure_file(data: bytes, name: str) -> StructureFile:
    """Find a file's models without judging them, so that a bad one need cost no other."""
    if reason := why_unread(name):
        raise BadFileError(reason)
    data = data.removeprefix(BOM_UTF8)
    damage.refuse_non_structure(data)
    with explaining(name):
        if is_mmcif(name):
            first, *later = mmcif.atom_blocks(data)
        else:
            damage.refuse_unfinished_pdb(data)
            first, *later = pdb_text.split_models(data)
    return StructureFile(data, Entry.parse(first, name), later)


def _starts_entry(part: Part) -> bool:
    return not isinstance(part, pdb_text.ModelText) or part.starts_entry
