-- One row per target, method and cluster, with its centre.
select
    target,
    method,
    cluster,
    count(*) as n_chains,
    min(model_id) filter (where is_centre) as model_id,
    min(path) filter (where is_centre) as path,
    min(chain) filter (where is_centre) as chain,
    min(state) filter (where is_centre) as state,
    cluster_radius
from model_clusters
where cluster is not null
group by target, method, cluster, cluster_radius
