"""From what gemmi has read to a Structure."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import TypeAlias

import gemmi
import numpy as np

from foldaudit._base.arrays import Floats, Integers
from foldaudit._base.errors import BadFileError
from foldaudit._base.fingerprints import fingerprint
from foldaudit._base.limits import MAX_ATOMS
from foldaudit.structures import damage, mmcif, pdb_text, plddt
from foldaudit.structures.chain_parting import Origin, part_chains
from foldaudit.structures.formats import is_mmcif
from foldaudit.structures.model import STEPS_PER_ANGSTROM, STEPS_PER_B_FACTOR, Structure
from foldaudit.structures.periodic import made_whole, simulation_box
from foldaudit.structures.runs import has_mangled_residues, residue_runs
from foldaudit.structures.topology import Selection, select_atoms

NO_PROTEIN = "it holds no protein chain"

_COMPUTED_METHOD = re.compile(
    "theoretical|comput|predict|silico|homolog|fold|dynamics|^(model|null|none|unknown)$", re.I
)
_LARGEST_B_FACTOR = 1e6
_REMEMBERED_TOPOLOGIES = 64

Part: TypeAlias = pdb_text.ModelText | gemmi.cif.Block

_selections: dict[str, Selection] = {}


@dataclass(frozen=True)
class Entry:
    """What gemmi reads at once: a model of a PDB file with its header, or an mmCIF block."""

    name: str
    entry: gemmi.Structure
    is_by_runs: bool
    block: gemmi.cif.Block | None = None
    text: pdb_text.ModelText | None = None

    @classmethod
    def parse(cls, part: Part, name: str) -> "Entry":
        with explaining(name):
            entry = cls._parse(part, name, by_runs=False)
            return cls._parse(part, name, by_runs=True) if entry._is_mangled else entry

    @classmethod
    def _parse(cls, part: Part, name: str, by_runs: bool) -> "Entry":
        if isinstance(part, pdb_text.ModelText):
            parsed = cls(name, pdb_text.read_model(part, by_runs), by_runs, text=part)
        else:
            parsed = cls(name, mmcif.read_block(part, by_runs), by_runs, block=part)
        parsed.entry.merge_chain_parts()
        parsed.entry.setup_entities()
        return parsed

    @cached_property
    def declared_method(self) -> str:
        info = self.entry.info
        return info["_exptl.method"].strip() if "_exptl.method" in info else ""

    @cached_property
    def experiment(self) -> str | None:
        """The declared method, if it is an experimental one."""
        return (
            None if _COMPUTED_METHOD.search(self.declared_method) else self.declared_method or None
        )

    @property
    def n_models(self) -> int:
        """Of an experimental entry (NMR), only the first counts."""
        return 1 if self.experiment else max(len(self.entry), 1)

    def read(self, index: int) -> tuple[Selection, Structure]:
        """Return one model, and where its atoms are among gemmi's."""
        with explaining(self.name):
            selection, span = self._select(index)
        xyz = self._flat.pos[span].take(selection.atoms, axis=0)
        if self.text and not xyz.all():
            n_zeros = int((self._flat.pos == 0).sum())
            damage.refuse_unreadable_numbers(self.text.atoms, n_zeros, selection)
        values = self._flat.b_iso[span][selection.atoms].astype(np.float64)
        box = simulation_box(self.entry)
        if selection.seams or box is not None:
            damage.refuse_bad_coordinates(xyz, selection)
            origin = self._origin(selection, values)
            box = None if origin == Origin.EXPERIMENT else box
            if selection.seams:
                whole = xyz if box is None else made_whole(selection.topology, xyz, box)
                topology = part_chains(selection.topology, selection.seams, whole, origin)
                selection = replace(selection, topology=topology, seams={})
        may_be_plddt = not (self.experiment or selection.has_crystal_traits)
        structure = build_structure(selection, xyz, values, may_be_plddt, box)
        if not structure.has_plddt and not self.experiment and self.block is not None:
            structure = self._with_listed_plddts(structure, selection, index)
        return selection, structure

    def in_file_order(self, selection: Selection) -> Selection:
        """Count a selection's atoms as the lines of a PDB file do, and so as a trajectory does."""
        if self.text is None or (np.diff(self._flat.serials) > 0).all():
            return selection
        numbered = self._parse(pdb_text.with_places_as_x(self.text), self.name, self.is_by_runs)
        return replace(selection, atoms=numbered._flat.pos[selection.atoms, 0].astype(np.intp))

    def _select(self, index: int) -> tuple[Selection, slice]:
        """Return a model's selection of atoms, and where the model lies among all atoms."""
        if not self._model_starts[-1]:
            raise BadFileError("no atoms: not a structure, or its atom table lacks some columns")
        span, model = slice(*self._model_starts[index : index + 2]), self.entry[index]
        if span.stop - span.start > MAX_ATOMS:
            raise BadFileError(f"too large: over the limit of {MAX_ATOMS:,} atoms in a model")
        # Walking atoms in Python costs ten times the parse, and most files repeat a topology.
        key = self._keys[index]
        if (selection := _selections.get(key)) is None:
            if len(_selections) >= _REMEMBERED_TOPOLOGIES:
                _selections.clear()
            self.entry.assign_label_seq_id()
            selection = _selections[key] = select_atoms(self.entry, model)
        if not selection.topology.proteins:
            raise BadFileError(NO_PROTEIN)
        return selection, span

    @property
    def _is_mangled(self) -> bool:
        is_known = all(key in _selections for key in self._keys)
        return not is_known and has_mangled_residues(self.entry, self._flat)

    def _origin(self, selection: Selection, values: Floats) -> Origin:
        topology = selection.topology
        if self.experiment:
            return Origin.EXPERIMENT
        if plddt.is_placeholder(values[topology.ca_atoms]):
            return Origin.SIMULATION
        is_measured = selection.has_crystal_traits or plddt.looks_measured(topology, values)
        return Origin.EXPERIMENT if is_measured else Origin.PREDICTION

    def _with_listed_plddts(
        self, structure: Structure, selection: Selection, index: int
    ) -> Structure:
        listed = mmcif.listed_plddts(self.block, self.entry[index])
        if listed is None or np.isnan(listed[selection.atoms][selection.topology.ca_atoms]).any():
            return structure
        values = plddt.in_percent(structure.topology, listed[selection.atoms])
        return plddt.with_confidence(replace(structure, b_factors=_in_steps(values)), "plddt")

    @cached_property
    def _flat(self) -> gemmi.FlatStructure:
        return gemmi.FlatStructure(self.entry)

    @cached_property
    def _model_starts(self) -> list[int]:
        return [0, *accumulate(model.count_atom_sites() for model in self.entry)]

    @cached_property
    def _keys(self) -> list[str]:
        """For each model, a hash of all that its selection depends on."""
        flat, entry = self._flat, self.entry
        columns = [flat.residue_names, flat.resnums, flat.icodes, flat.het_flags, flat.entity_type]
        columns += [flat.atom_names, flat.elements, flat.altlocs, flat.occ]
        columns += [] if self.block is None else [flat.subchains]
        sequences = [
            " ".join((*each.subchains, "", *each.full_sequence)) for each in entry.entities
        ]
        parents = [(each.res_id.name, each.parent_comp_id) for each in entry.mod_residues]
        return [
            fingerprint(
                "\n".join(sequences).encode(),
                repr((parents, [(c.name, len(c), residue_runs(c)) for c in model])).encode(),
                *(column[start:stop].tobytes() for column in columns),
            )
            for model, (start, stop) in zip(entry, pairwise(self._model_starts), strict=True)
        ]


def build_structure(
    selection: Selection,
    xyz: Floats,
    b_factors: Floats,
    may_be_plddt: bool,
    box: Floats | None = None,
) -> Structure:
    """Round the selected atoms' numbers to the stored precision, with pLDDT on 0 to 100.

    `box` holds the vectors of a simulation's periodic box as rows, in Å.
    """
    topology = selection.topology
    damage.refuse_bad_coordinates(xyz, selection)
    xyz = xyz if box is None else made_whole(topology, xyz, box)
    has_plddt = may_be_plddt and plddt.looks_like_plddt(topology, b_factors)
    values = plddt.in_percent(topology, b_factors) if has_plddt else b_factors
    coordinates = np.rint(xyz * STEPS_PER_ANGSTROM).astype(np.int32)
    return Structure(topology, coordinates, _in_steps(values), has_plddt)


def _in_steps(b_factors: Floats) -> Integers:
    storable = np.where(np.abs(b_factors) < _LARGEST_B_FACTOR, b_factors, 0)
    return np.rint(storable * STEPS_PER_B_FACTOR).astype(np.int32)


@contextmanager
def explaining(name: str) -> Iterator[None]:
    """Turn gemmi's errors into the reason why the file `name` is rejected."""
    try:
        yield
    except (ValueError, RuntimeError, IndexError) as error:
        kind = "mmCIF" if is_mmcif(name) else "PDB"
        detail = " ".join(str(error).split())[:160]
        raise BadFileError(f"damaged or cut off: not valid {kind} ({detail})") from error
