-- One row per model chain and reference state: the raw distances. Region scores are NULL where the
-- chain holds too little of the region.
select
    model_id,
    path,
    target,
    method,
    chain,
    reference_state,
    tm_region,
    tm_chain,
    tm_chain_by_model,
    rmsd_region,
    rmsd_chain,
    rmsd_segment,
    pocket_distance,
    region_coverage,
    frame
from stored.models
inner join stored.model_chains using (model_id, method, structure_id)
inner join shown_scores using (target, structure_id, chain)
where not is_snapshot
