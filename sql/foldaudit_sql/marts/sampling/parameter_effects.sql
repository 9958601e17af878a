-- One row per target, method and value of a run parameter, such as max_seq for the MSA's depth.
with nearest as (
    select target, structure_id, chain, min(rmsd_chain) as rmsd_chain
    from stored.chain_scores
    group by target, structure_id, chain
),

by_settings as (
    select
        target,
        method,
        unnest(map_keys(params)) as parameter,
        unnest(map_values(params)) as value,
        sum(weight) as n_models,
        sum(weight * (state = 'other')::int) as n_other,
        sum(weight * rmsd_chain) as rmsd_sum,
        sum(weight * mean_plddt) as plddt_sum,
        sum(weight) filter (where mean_plddt is not null) as n_with_plddt
    from model_states
    left join nearest using (target, structure_id, chain)
    where state is not null
    group by target, method, params
),

diversity as (
    select
        target,
        method,
        parameter,
        value,
        rmsd_segment / nullif(round(separation, 6), 0) as diversity_distance
    from internal.extreme_models
    inner join stored.model_pairs using (target, structure_a, chain_a, structure_b, chain_b)
)

select
    target,
    method,
    parameter,
    value,
    try_cast(value as double) as numeric_value,
    round(sum(n_models), 9) as n_models,
    sum(n_other) / sum(n_models) as other_share,
    diversity_distance,
    sum(rmsd_sum) / sum(n_models) as mean_rmsd_chain,
    sum(plddt_sum) / sum(n_with_plddt) as mean_plddt
from by_settings
left join diversity using (target, method, parameter, value)
group by target, method, parameter, value, diversity_distance
