-- One row per named distance of a target and chain, of a model or of a PDB entry.
select target, distance_name, method, model_id, pdb_id, chain, state, distance
from stored.named_distances
inner join internal.named_chains using (target, structure_id, chain)
