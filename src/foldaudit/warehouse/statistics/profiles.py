"""pLDDT along each target's sequence, which only the lake holds residue by residue."""

from typing import Any

import numpy as np

from foldaudit._base.arrays import Floats
from foldaudit.structures.alignment import align
from foldaudit.structures.model import STEPS_PER_B_FACTOR
from foldaudit.warehouse.connection import Connection

# A sample of each state is as good as all of them, and keeps publication quick.
_QUERY = """
    with sampled as (
        select target, state, unnest(min_by((structure_id, chain), structure_id, 50)) as chosen
        from model_states
        where state is not null and mean_plddt is not null
        group by target, state
    )
    select target, targets.sequence, state, chains.sequence, list(plddts)
    from sampled
    inner join lake_chains as chains on chosen[1] = chains.structure_id and chosen[2] = chains.chain
    inner join stored.targets using (target)
    where len(plddts) = len(chains.sequence)
    group by all
    order by all
"""


def plddt_profiles(connection: Connection) -> list[dict[str, Any]]:
    """Return the rows of `stored.plddt_profiles`."""
    sums: dict[tuple[str, str], Floats] = {}
    counts: dict[tuple[str, str], Floats] = {}
    groups = connection.sql(_QUERY).to_arrow_table()
    names = zip(*(groups[index].to_pylist() for index in range(4)), strict=True)
    for (target, sequence, state, own_sequence), lists in zip(names, groups[4], strict=True):
        plddts = lists.values.flatten().to_numpy().reshape(-1, len(own_sequence))
        pairs = align(sequence, own_sequence)
        totals = sums.setdefault((target, state), np.zeros(len(sequence)))
        totals[pairs.first] += plddts.sum(axis=0)[pairs.second] / STEPS_PER_B_FACTOR
        counts.setdefault((target, state), np.zeros(len(sequence)))[pairs.first] += len(plddts)
    return [
        {"target": target, "state": state, "residue_position": position + 1}
        | {"residue_plddt": totals[position] / counts[target, state][position]}
        for (target, state), totals in sums.items()
        for position in np.flatnonzero(counts[target, state]).tolist()
    ]
