-- One row per target and chain of a model or of a PDB entry, with its state.
select target, method, model_id, null as pdb_id, chain, structure_id, state from model_states
union all
select target, null as method, null as model_id, pdb_id, chain, structure_id, state from pdb_states
