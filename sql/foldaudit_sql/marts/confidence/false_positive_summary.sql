-- One row per method: its false-positive rate averaged over targets, and pooled over models. In
-- the pool, a model of several targets is split evenly among them.
with shared as (
    select model_id, method, count(distinct target) as n_own_targets
    from internal.confident_chains
    where confident_weight > 0
    group by model_id, method
    having n_own_targets > 1
),

chains as (
    select *, confident_weight / coalesce(n_own_targets, 1) as part
    from internal.confident_chains
    left join shared using (model_id, method)
    where confident_weight > 0
),

pooled as (
    select
        method,
        round(sum(part), 9) as n_confident,
        round(sum(part * is_false::int), 9) as n_false,
        round(sum(part * is_near_miss::int), 9) as n_near_misses,
        round(sum(part * is_between::int), 9) as n_between,
        sum(part * (is_false and has_confident_region)::int)
        / nullif(sum(part * has_confident_region::int), 0) as pooled_false_positive_rate_region
    from chains
    group by method
),

averaged as (
    select
        method,
        count(false_positive_rate) as n_confident_targets,
        avg(false_positive_rate) as mean_false_positive_rate,
        avg(false_positive_rate_region) as mean_false_positive_rate_region
    from false_positive_rates
    group by method
)

select
    method,
    n_confident_targets,
    coalesce(n_confident, 0) as n_confident,
    coalesce(n_false, 0) as n_false,
    coalesce(n_near_misses, 0) as n_near_misses,
    mean_false_positive_rate,
    pooled.n_false / pooled.n_confident as pooled_false_positive_rate,
    mean_false_positive_rate_region,
    pooled_false_positive_rate_region,
    coalesce(n_between, 0) as n_between
from averaged
left join pooled using (method)
