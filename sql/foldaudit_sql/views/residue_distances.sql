-- One row per named distance of a target and chain, of a model or of a PDB entry.
with chains as (
    select target, method, model_id, null as pdb_id, chain, structure_id, state from model_states
    union all
    select target, null as method, null as model_id, pdb_id, chain, structure_id, state
    from pdb_states
),

distances as (
    select target, structure_id, chain, gauge_name as distance_name, distance
    from stored.further_scores
    where kind = 'distance'
)

select target, distance_name, method, model_id, pdb_id, chain, state, distance
from distances
inner join chains using (target, structure_id, chain)
