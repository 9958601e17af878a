-- One row per target, PDB chain and reference state: the raw distances, as in model_scores.
select
    target,
    pdb_id,
    chain,
    shown_scores.* exclude (target, structure_id, chain, tm_chain_by_model)
from stored.ensemble_chains
inner join internal.shown_scores using (target, structure_id, chain)
