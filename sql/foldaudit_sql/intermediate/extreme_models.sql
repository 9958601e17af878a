-- One row per pocket target, method and value of a run parameter: the models nearest to each of its
-- two most distant states. A parameter with over 50 values has no rows.
with ends as (
    select target, state_a, state_b, rmsd_segment as separation
    from pair_separation
    where rmsd_segment is not null
    qualify row_number()
            over (partition by target order by rmsd_segment desc, state_a asc, state_b asc)
        = 1
),

by_settings as (
    select
        target,
        method,
        state_a,
        separation,
        unnest(map_keys(params)) as parameter,
        unnest(map_values(params)) as value,
        min((rmsd_segment, structure_id, chain)) filter (where reference_state = state_a) as near_a,
        min((rmsd_segment, structure_id, chain)) filter (where reference_state = state_b) as near_b
    from stored.models
    inner join stored.model_chains using (model_id, method, structure_id)
    inner join ends using (target)
    inner join stored.chain_scores using (target, structure_id, chain)
    where rmsd_segment is not null and not is_snapshot
    group by target, method, state_a, separation, params
)

select
    target,
    method,
    parameter,
    value,
    state_a,
    separation,
    min(near_a)[2] as structure_a,
    min(near_a)[3] as chain_a,
    min(near_b)[2] as structure_b,
    min(near_b)[3] as chain_b
from by_settings
group by target, method, parameter, value, state_a, separation
qualify count(*) over (partition by target, method, parameter) <= 50
