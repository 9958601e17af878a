-- One row per model chain and reference state: the raw distances. Region scores are NULL where the
-- chain holds too little of the region.
select
    model_id,
    path,
    target,
    method,
    chain,
    shown_scores.* exclude (target, structure_id, chain),
    frame
from stored.models
inner join stored.model_chains using (model_id, method, structure_id)
inner join internal.shown_scores using (target, structure_id, chain)
where not is_snapshot
