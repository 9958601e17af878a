"""Reading mmCIF through gemmi: every block of atoms, and ModelCIF's table of pLDDT."""

from collections import defaultdict

import gemmi
import numpy as np

from foldaudit._base.arrays import Floats
from foldaudit._base.errors import BadFileError
from foldaudit._base.wording import listed
from foldaudit.structures.runs import Site, number_runs

_ATOMS = "_atom_site."
# Without one of these, gemmi reads no atoms and gives no error.
_NEEDED = ("id", "type_symbol", "label_asym_id", "Cartn_x", "Cartn_y", "Cartn_z")
_RUN = "\t"  # parts a chain's id from its run, since no id holds one


def atom_blocks(data: bytes) -> list[gemmi.cif.Block]:
    """Return the blocks that hold atoms, or else the first. Their names may repeat."""
    document = gemmi.cif.read_string(data, check_level=0)
    first, *others = document
    for number, block in enumerate(others):
        block.name = f"{first.name}_{number}"
    document.check_for_missing_values()
    document.check_for_duplicates()
    with_atoms = [block for block in document if others and block.find_mmcif_category(_ATOMS)]
    return with_atoms or [first]


def read_block(block: gemmi.cif.Block, by_runs: bool = False) -> gemmi.Structure:
    """Parse a block. If asked, each residue's `segment` is its run."""
    if not block.find_values(f"{_ATOMS}label_alt_id"):
        _add_alternate_locations(block)
    entry = _read_by_runs(block) if by_runs else gemmi.make_structure_from_block(block)
    if not len(entry) and block.find_mmcif_category(_ATOMS):
        missing = [name for name in _NEEDED if not block.find_values(_ATOMS + name)]
        raise BadFileError(f"its atom table lacks some columns: {listed(missing) or 'the names'}")
    return entry


def listed_plddts(block: gemmi.cif.Block, model: gemmi.Model) -> Floats | None:
    """Return each atom's pLDDT from `_ma_qa_metric_local`, with NaN where it gives none."""
    metrics = block.find("_ma_qa_metric.", ["id", "type", "?name"])
    wanted = [row[0] for row in metrics if _is_plddt(row)]
    columns = ["metric_id", "label_asym_id", "label_seq_id", "metric_value", "?model_id"]
    by_metric: dict[str, dict[tuple[str, str], float]] = defaultdict(dict)
    for row in block.find("_ma_qa_metric_local.", columns) if wanted else ():
        if not row.has(4) or row[4] in (str(model.num), ".", "?"):
            by_metric[row[0]][row.str(1), row[2]] = gemmi.cif.as_number(row[3])
    if not (values := next((by_metric[each] for each in wanted if each in by_metric), None)):
        return None
    residues = [residue for chain in model for residue in chain]
    own = [values.get((each.subchain, str(each.label_seq)), np.nan) for each in residues]
    return np.repeat(own, [len(residue) for residue in residues])


def _is_plddt(metric: gemmi.cif.Table.Row) -> bool:
    is_typed = metric.str(1) not in ("", "other")
    kind = metric.str(1) if is_typed or not metric.has(2) else metric.str(2)
    return kind.lower().startswith("plddt") and "to polymer" not in kind


def _add_alternate_locations(block: gemmi.cif.Block) -> None:
    if atoms := block.find_mmcif_category(_ATOMS):
        atoms.ensure_loop()
        atoms.loop.add_columns([f"{_ATOMS}label_alt_id"], ".")


def _read_by_runs(block: gemmi.cif.Block) -> gemmi.Structure:
    def column(*names: str) -> list[str]:
        found = (values for name in names if (values := block.find_values(_ATOMS + name)))
        return list(next(found, [""] * len(chains)))

    chains = block.find_values(f"{_ATOMS}auth_asym_id") or block.find_values(
        f"{_ATOMS}label_asym_id"
    )
    numbers = column("auth_seq_id", "label_seq_id")
    sites = map(
        Site,
        zip(column("pdbx_PDB_model_num"), chains, strict=True),
        zip(numbers, column("pdbx_PDB_ins_code"), column("label_comp_id"), strict=True),
        zip(column("label_atom_id", "auth_atom_id"), column("label_alt_id"), strict=True),
        column("label_asym_id"),
    )
    for row, run in enumerate(list(number_runs(sites))):
        chains[row] = gemmi.cif.quote(f"{chains.str(row)}{_RUN}{run}")
    entry = gemmi.make_structure_from_block(block)
    for chain in (chain for model in entry for chain in model):
        chain.name, _, segment = chain.name.rpartition(_RUN)
        for residue in chain:
            residue.segment, residue.subchain = segment, residue.subchain.partition(_RUN)[0]
    return entry
