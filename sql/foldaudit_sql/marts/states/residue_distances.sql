-- One row per named distance of a target and chain, of a model or of a PDB entry.
with chains as (
    select target, method, model_id, null as pdb_id, chain, structure_id, state from model_states
    union all
    select target, null as method, null as model_id, pdb_id, chain, structure_id, state
    from pdb_states
)

select target, distance_name, method, model_id, pdb_id, chain, state, distance
from stored.named_distances
inner join chains using (target, structure_id, chain)
