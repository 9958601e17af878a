"""What the 3D view shows of each target: its references and each state's best model, superposed."""

from collections import defaultdict
from typing import Any

import numpy as np

from foldaudit.lake.measurement_specs import load_state_regions
from foldaudit.lake.store import Lake
from foldaudit.lake.structure_index import load_structures
from foldaudit.metrics.comparison import ReferenceRegion
from foldaudit.structures.model import BACKBONE, Chain, Residue, Topology
from foldaudit.structures.writing import to_gemmi
from foldaudit.warehouse.connection import Connection, records
from foldaudit.warehouse.export import superposed

_SHOWN = """
    with best as (
        select target, state, min_by(
            {'name': path, 'structure_id': structure_id, 'chain': chain},
            (rule_distance, model_id, chain)
        ) as model
        from model_states
        inner join internal.rule_tests using (target, structure_id, chain)
        where is_default and reference_state = state
        group by target, state
    )
    select
        target,
        state,
        has_side_chains,
        unnest(['Reference', 'Best model']) as role,
        unnest([{'name': structure, 'structure_id': structure_id, 'chain': chain}, model]) as shown
    from stored.reference_states
    inner join (select target, kind from stored.targets) using (target)
    inner join kinds using (kind)
    left join best using (target, state)
    order by target, state_number, role desc
"""


def molecules(connection: Connection, lake: Lake) -> dict[str, list[dict[str, Any]]]:
    """Return, by target, each chain's PDB text and the region's residue numbers in it."""
    rows = [row | row["shown"] for row in records(connection, _SHOWN) if row["shown"]]
    regions = load_state_regions(lake)
    structures = {
        each.id: each for each in load_structures(lake, {row["structure_id"] for row in rows})
    }
    first: dict[str, ReferenceRegion] = {}
    shown = defaultdict(list)
    for row in rows:
        reference = regions.get((row["target"], row["state"]))
        # An unresolved target has no region, and a warehouse without its lake no coordinates.
        if reference is None or row["structure_id"] not in structures:
            continue
        chain = Chain(structures[row["structure_id"]], row["chain"])
        region = reference.region.locate(chain).positions.tolist()
        whole = set(region) if row["has_side_chains"] else set()
        shown[row["target"]].append(
            {key: row[key] for key in ("role", "state", "name")}
            | {"pdb": _light_pdb(chain, first.setdefault(row["target"], reference), whole)}
            | {"region": [position + 1 for position in region], "hasSideChains": bool(whole)}
        )
    return shown


def _light_pdb(chain: Chain, frame: ReferenceRegion, whole: set[int]) -> str:
    """Write the backbone, and all atoms at the positions `whole`, to 0.1 Å: that packs well."""
    fitted = superposed(chain, frame)
    xyz = (chain.structure.xyz if fitted is None else fitted) - frame.chain.structure.xyz.mean(
        axis=0
    )
    residues, atoms = [], []
    for position in np.flatnonzero(chain.is_observed).tolist():
        own = chain.residue(position)
        assert own is not None
        kept = {
            n: e
            for n, e in zip(own.atom_names, own.elements, strict=True)
            if n in BACKBONE or position in whole
        }
        residues.append(
            Residue(
                "A", position + 1, "", own.name[:3], "protein", tuple(kept), tuple(kept.values())
            )
        )
        atoms += [chain.find_atom(position, name) for name in kept]
    structure = to_gemmi(Topology(tuple(residues), {}), xyz[atoms].round(1), np.zeros(len(atoms)))
    return structure.make_minimal_pdb()
