-- One row per method, ranking, tier, top-k and state that it finds: does picking by confidence lose
-- the state? A one-sided binomial test of the targets with a hit, against their rate over all
-- models. Both count the targets of confidence_selection. 'any' stands for a hit in any state.
with counts as (
    select
        method,
        ranked_by,
        tier,
        top_k,
        case when grouping(outcomes.state) = 1 then 'any' else outcomes.state end as state,
        count(distinct target) as n_targets,
        count(distinct target) filter (where n_models > 0) as n_targets_hit,
        count(distinct target) filter (where is_found) as n_targets_hit_overall
    from internal.selection_outcomes as outcomes
    where outcomes.state != 'other'
    group by grouping sets (
        (method, ranked_by, tier, top_k, outcomes.state), (method, ranked_by, tier, top_k)
    )
)

select
    method,
    ranked_by,
    tier,
    top_k,
    state,
    n_targets,
    n_targets_hit,
    n_targets_hit_overall,
    binomial_cdf(n_targets_hit, n_targets, n_targets_hit_overall / n_targets) as p_value
from counts
where n_targets_hit_overall > 0
