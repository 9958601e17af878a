"""Stored chains back as structures, laid on a reference."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from os import PathLike
from pathlib import Path

import numpy as np

from foldaudit._base.arrays import Floats
from foldaudit._base.errors import UserError, suggest
from foldaudit._base.progress import log
from foldaudit._base.wording import safe_file_name
from foldaudit.lake.measurement_specs import load_state_regions
from foldaudit.lake.store import Lake
from foldaudit.lake.structure_index import load_structures
from foldaudit.lake.tables import MODELS
from foldaudit.lake.writing import write_output
from foldaudit.metrics.comparison import Comparison, ReferenceRegion, UnmeasurableError
from foldaudit.metrics.segments import fit_outside_region
from foldaudit.structures.model import STEPS_PER_B_FACTOR, Chain, Structure
from foldaudit.structures.writing import structure_text
from foldaudit.warehouse.connection import Connection, find_lake, records
from foldaudit.warehouse.contents import is_simulated
from foldaudit.warehouse.querying import register_selection

_FAILED = "the prediction failed, so it has no coordinates"
_SELECTED = """
    select distinct on (model_id, target) model_id, target, structure_id, chain, state
    from all_model_states natural semi join selection
    order by model_id, target, state is null, chain
"""


def export_models(
    connection: Connection,
    lake: Lake,
    query: str,
    folder: Path,
    suffix: str = "cif",
    reference: str | None = None,
    is_superposed: bool = True,
) -> Iterator[Path]:
    """Write a file for each model and target that the query selects, and yield its path.

    Models are laid on the state `reference`, by default each target's first.
    """
    register_selection(connection, query)
    by_structure = defaultdict(list)
    for row in records(connection, _SELECTED):
        by_structure[row["structure_id"]].append(row)
    targets = {row["target"] for rows in by_structure.values() for row in rows}
    references = _chosen_references(connection, lake, targets, reference) if is_superposed else {}
    title = "SIMULATED model" if is_simulated(connection) else "Model"
    for structure in load_structures(lake, by_structure.keys()):
        for row in by_structure.pop(structure.id):
            if structure.has_failed:
                log.warning("%s is left out: %s", row["model_id"], _FAILED)
                continue
            xyz = superposed(Chain(structure, row["chain"]), references.get(row["target"]))
            if is_superposed and xyz is None:
                log.warning(
                    "%s is left where it lies: it has no reference to fit on", row["model_id"]
                )
            xyz = structure.xyz if xyz is None else xyz
            b_factors = structure.b_factors / STEPS_PER_B_FACTOR
            text = structure_text(
                structure.topology, xyz, b_factors, suffix, f"{title} {row['model_id']}"
            )
            name = "_".join(
                [safe_file_name(row["target"]), safe_file_name(row["state"] or "unscored")]
            )
            file = folder / f"{name}_{row['model_id']}.{suffix}"
            write_output(file, text.encode(), lake.root)
            yield file
    if by_structure:
        raise UserError(f"{lake.root} no longer holds some of these models. Run the study again")


def stored_model(study: str | PathLike[str], model_id: str) -> Structure:
    lake = Lake(find_lake(study))
    ids = lake.read(MODELS, ["model_id", "structure_id"]).filter(model_id=model_id)["structure_id"]
    if ids.is_empty():
        raise UserError(f"{study} has no model '{model_id}'. `model_states` lists the ids")
    structure = next(load_structures(lake, [ids[0]]))
    if structure.has_failed:
        raise UserError(f"{model_id}: {_FAILED}")
    return structure


def superposed(chain: Chain, reference: ReferenceRegion | None) -> Floats | None:
    """Return the coordinates in Å of a chain's whole structure, fitted outside the region."""
    if reference is not None:
        with suppress(UnmeasurableError):
            motion = fit_outside_region(Comparison([chain], reference))
            return np.round(motion.apply(chain.structure.xyz)[0], 3)
    return None


def _chosen_references(
    connection: Connection, lake: Lake, targets: set[str], state: str | None
) -> dict[str, ReferenceRegion | None]:
    query = "select target, list(state order by state_number) from target_states group by target"
    states, regions = dict(connection.sql(query).fetchall()), load_state_regions(lake)
    for target in targets:
        if state is not None and state not in states[target]:
            raise UserError(f"'{target}' has no state '{state}'. {suggest(state, states[target])}")
    return {target: regions.get((target, state or states[target][0])) for target in targets}
