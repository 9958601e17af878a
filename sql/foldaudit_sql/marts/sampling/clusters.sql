-- One row per target, method and cluster, with its centre. Its state is the one that most of its
-- scored chains are in; a tie goes to the centre's, and then by name.
with by_state as (
    select
        target,
        method,
        cluster,
        cluster_radius,
        state,
        count(*) as n_in_state,
        min({ 'model_id': model_id, 'path': path, 'chain': chain }) filter (where is_centre)
            as centre
    from model_clusters
    where cluster is not null
    group by target, method, cluster, cluster_radius, state
)

select
    target,
    method,
    cluster,
    sum(n_in_state)::bigint as n_chains,
    min(centre)['model_id'] as model_id,
    min(centre)['path'] as path,
    min(centre)['chain'] as chain,
    arg_min(state, (-n_in_state, centre is null, state)) as state,
    cluster_radius,
    max(n_in_state) filter (where state is not null)
    / sum(n_in_state) filter (where state is not null) as state_share,
    min(state) filter (where centre is not null) as centre_state
from by_state
group by target, method, cluster, cluster_radius
