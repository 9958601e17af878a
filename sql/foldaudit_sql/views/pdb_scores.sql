-- One row per target, PDB chain and reference state: the raw distances, as in model_scores.
select
    target,
    pdb_id,
    chain,
    reference_state,
    tm_region,
    tm_chain,
    rmsd_region,
    rmsd_chain,
    rmsd_segment,
    pocket_distance,
    region_coverage
from stored.ensemble_chains
inner join shown_scores using (target, structure_id, chain)
