-- One row per target and method: how often a confident model is in no state that the protein has.
with counts as (
    select
        target,
        method,
        round(sum(confident_weight), 9) as n_confident,
        round(sum(confident_weight * is_false::int), 9) as n_false,
        round(sum(confident_weight * is_near_miss::int), 9) as n_near_misses,
        round(sum(confident_weight * is_between::int), 9) as n_between,
        round(coalesce(sum(confident_weight * has_confident_region::int), 0), 9)
            as n_confident_region,
        round(coalesce(sum(confident_weight * (has_confident_region and is_false)::int), 0), 9)
            as n_false_region
    from internal.confident_chains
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
    is_short_region,
    n_between
from counts
inner join target_status using (target)
