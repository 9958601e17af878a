"""Reading PDB and mmCIF files, through gemmi."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import gemmi
import numpy as np
from numpy.typing import NDArray

from foldaudit._base.arrays import Floats
from foldaudit._base.errors import BadFileError
from foldaudit._base.fingerprints import fingerprint
from foldaudit._base.limits import MAX_ATOMS
from foldaudit.structures import damage
from foldaudit.structures.formats import is_mmcif, read_file
from foldaudit.structures.model import STEPS_PER_ANGSTROM, STEPS_PER_B_FACTOR, Structure
from foldaudit.structures.plddt import looks_like_plddt
from foldaudit.structures.topology import Selection, select_atoms

# Entries from before 1996 carry their id and a line number where elements now stand.
_OLD_STYLE_HEADER = re.compile(rb"HEADER.{66}\d\w{3} *\d+\r?\n")
_LEGACY_LINE_LENGTH = 72
_COMPUTED_METHOD = re.compile("theoretical|comput|predict|silico", re.IGNORECASE)
_LARGEST_B_FACTOR = 1e6
_REMEMBERED_TOPOLOGIES = 64

_selections: dict[str, Selection] = {}


@dataclass(frozen=True)
class StructureFile:
    """A parsed file. `block` holds the whole of an mmCIF file, and is None for PDB format."""

    data: bytes
    entry: gemmi.Structure
    block: gemmi.cif.Block | None

    @cached_property
    def declared_method(self) -> str:
        return dict(self.entry.info).get("_exptl.method", "").strip()

    @property
    def experiment(self) -> str | None:
        """The declared method, if it is an experimental one."""
        return (
            None if _COMPUTED_METHOD.search(self.declared_method) else self.declared_method or None
        )

    @cached_property
    def first(self) -> Structure:
        return self._structure(*self._model(0))

    @property
    def selection(self) -> Selection:
        return self._model(0)[0]

    def frames(self) -> Iterator[Structure]:
        """Yield each model; of an experimental entry (NMR), only the first."""
        yield self.first
        for index in range(1, 1 if self.experiment else len(self.entry)):
            yield self._structure(*self._model(index))

    def _model(self, index: int) -> tuple[Selection, slice]:
        """Return a model's selection of atoms, and where the model lies among all atoms."""
        span = slice(*self._model_starts[index : index + 2])
        if span.stop - span.start > MAX_ATOMS:
            raise BadFileError(f"too large: over the limit of {MAX_ATOMS:,} atoms in a model")
        # Walking atoms in Python costs ten times the parse, and most files repeat a topology.
        key = fingerprint(self._declarations, *(c[span].tobytes() for c in self._name_columns))
        if (selection := _selections.get(key)) is None:
            if len(_selections) >= _REMEMBERED_TOPOLOGIES:
                _selections.clear()
            self.entry.assign_label_seq_id()
            selection = _selections[key] = select_atoms(self.entry, self.entry[index])
        return selection, span

    def _structure(self, selection: Selection, span: slice) -> Structure:
        if not selection.topology.proteins:
            raise BadFileError("it holds no protein chain")
        xyz = self._flat.pos[span][selection.atoms]
        if not xyz.all():
            damage.refuse_unreadable_numbers(self.data, self.entry)
        b_factors = self._flat.b_iso[span][selection.atoms].astype(np.float64)
        may_be_plddt = not (self.experiment or selection.has_crystal_traits)
        return build_structure(selection, xyz, b_factors, may_be_plddt)

    @cached_property
    def _flat(self) -> gemmi.FlatStructure:
        return gemmi.FlatStructure(self.entry)

    @cached_property
    def _model_starts(self) -> list[int]:
        return np.cumsum([0, *(model.count_atom_sites() for model in self.entry)]).tolist()

    @cached_property
    def _name_columns(self) -> list[NDArray[np.generic]]:
        flat = self._flat
        residues = [flat.chain_ids, flat.residue_names, flat.resnums, flat.icodes, flat.het_flags]
        return [*residues, flat.entity_type, flat.atom_names, flat.elements, flat.altlocs, flat.occ]

    @cached_property
    def _declarations(self) -> str:
        sequences = [(entity.subchains, entity.full_sequence) for entity in self.entry.entities]
        parents = [(each.res_id.name, each.parent_comp_id) for each in self.entry.mod_residues]
        return repr((sequences, parents))


def read_structure_file(path: Path) -> StructureFile:
    """Parse a PDB or mmCIF file, gzipped or not. Raises BadFileError."""
    return parse_structure_file(read_file(path), path.name)


def parse_structure_file(data: bytes, name: str) -> StructureFile:
    """Parse the text of the file `name`, refusing what is not a whole, sound structure."""
    with _explaining(name):
        file = _parse(data, name)
        if not any(model.count_atom_sites() for model in file.entry):
            raise BadFileError("no atoms: not a structure, or its atom table lacks some columns")
        file.entry.merge_chain_parts()
        file.entry.setup_entities()
        file.first  # noqa: B018 - reading it checks it
    return file


def parse_header(data: bytes, name: str) -> StructureFile:
    """Parse a file without its atoms where that works, which is many times faster."""
    if (first_row := data.find(b"\nATOM ")) > 0:
        # In mmCIF one row stays, so that the table is still valid. Revisions may follow it.
        last_row = max(data.rfind(b"\nATOM "), data.rfind(b"\nHETATM "))
        rest = data[last_row:] if is_mmcif(name) else b"\nEND\n"
        with suppress(BadFileError), _explaining(name):  # another table may refer to the atoms
            return _parse(data[:first_row] + rest, name)
    with _explaining(name):
        return _parse(data, name)


@contextmanager
def _explaining(name: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, RuntimeError, IndexError) as error:
        kind = "mmCIF" if is_mmcif(name) else "PDB"
        detail = " ".join(str(error).split())[:160]
        raise BadFileError(f"damaged or cut off: not valid {kind} ({detail})") from error


def build_structure(
    selection: Selection, xyz: Floats, b_factors: Floats, may_be_plddt: bool
) -> Structure:
    """Round the selected atoms' numbers to the stored precision, with pLDDT on 0 to 100."""
    damage.refuse_bad_coordinates(xyz)
    has_plddt = may_be_plddt and looks_like_plddt(selection.topology, b_factors)
    scale = STEPS_PER_B_FACTOR * (100 if has_plddt and b_factors.max() <= 1 else 1)
    storable = np.where(np.abs(b_factors) < _LARGEST_B_FACTOR, b_factors, 0)
    return Structure(
        selection.topology,
        np.rint(xyz * STEPS_PER_ANGSTROM).astype(np.int32),
        np.rint(storable * scale).astype(np.int32),
        has_plddt,
    )


def _parse(data: bytes, name: str) -> StructureFile:
    data = data.removeprefix(BOM_UTF8)
    damage.refuse_non_structure(data)
    return _parse_mmcif(data) if is_mmcif(name) else _parse_pdb(data)


def _parse_mmcif(data: bytes) -> StructureFile:
    block = gemmi.cif.read_string(data)[0]
    return StructureFile(data, gemmi.make_structure_from_block(block), block)


def _parse_pdb(data: bytes) -> StructureFile:
    damage.refuse_unfinished_pdb(data)
    line_length = _LEGACY_LINE_LENGTH if _OLD_STYLE_HEADER.match(data) else 0
    # gemmi refuses a last line that ends with the coordinates and no newline.
    ended = data if data.endswith(b"\n") else data + b"\n"
    return StructureFile(data, gemmi.read_pdb_string(ended, line_length), None)
