-- One row per target and method: how often a confident model is in none of the states.
with chains as (
    select
        target,
        method,
        is_near_miss,
        state = 'other' as is_other,
        case when mean_plddt >= thresholds.plddt then weight else 0 end as confident,
        region_plddt >= thresholds.plddt as has_confident_region
    from model_states
    cross join stored.thresholds
    where state is not null
),

counts as (
    select
        target,
        method,
        round(sum(confident), 9) as n_confident,
        round(sum(confident * is_other::int), 9) as n_false,
        round(sum(confident * is_near_miss::int), 9) as n_near_misses,
        round(coalesce(sum(confident * has_confident_region::int), 0), 9) as n_confident_region,
        round(coalesce(sum(confident * (has_confident_region and is_other)::int), 0), 9)
            as n_false_region
    from chains
    group by target, method
)

select
    target,
    method,
    n_confident,
    n_false,
    n_false / nullif(n_confident, 0) as false_positive_rate,
    n_false_region / nullif(n_confident_region, 0) as false_positive_rate_region,
    n_confident_region,
    n_false_region,
    n_near_misses,
    is_short_region
from counts
inner join target_status using (target)
