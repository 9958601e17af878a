-- One row per model chain, with its cluster within the target and method.
select
    model_id,
    path,
    target,
    method,
    chain,
    cluster,
    is_centre,
    rmsd_to_centre,
    cluster_radius,
    state,
    weight
from model_states
inner join stored.model_clusters using (model_id, method, target, chain)
