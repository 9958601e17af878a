-- One row per target, measured chain and reference state. Region scores are NULL where the chain
-- holds too little of the region. model_scores and pdb_scores add names to these rows.
select
    target,
    structure_id,
    chain,
    reference_state,
    case when has_region then tm_region end as tm_region,
    tm_chain,
    tm_chain_by_model,
    case when has_region or rmsd_segment is not null then rmsd_region end as rmsd_region,
    rmsd_chain,
    rmsd_segment,
    pocket_distance,
    -- The coverage, and the columns of any other metric.
    * exclude (
        target, structure_id, chain, reference_state, tm_region, tm_chain, tm_chain_by_model,
        rmsd_region, rmsd_chain, rmsd_segment, pocket_distance, n_region_residues, region_plddt,
        unscored_reason, has_region, rmsd_shared, rmsd_shared_region
    )
from stored.chain_scores
