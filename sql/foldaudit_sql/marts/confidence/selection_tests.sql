-- One row per method, ranking, tier, top-k and state: does picking by confidence lose the state? A
-- one-sided binomial test of the targets with a hit, against their rate over all models. The state
-- 'any' stands for a hit in any of the target's states.
with selected as (
    select method, ranked_by, tier, top_k, state, target from selected_counts
),

hits as (
    select
        method,
        ranked_by,
        tier,
        top_k,
        case when grouping(state) = 1 then 'any' else state end as state,
        count(distinct target) as n_targets_hit
    from selected
    where selected.state != 'other'
    group by grouping sets (
        (method, ranked_by, tier, top_k, selected.state), (method, ranked_by, tier, top_k)
    )
),

overall as (
    select method, state, n_targets_hit as n_targets_hit_overall
    from hits
    where ranked_by = 'plddt' and tier = 'all' and top_k = 'all'
)

select
    method,
    ranked_by,
    tier,
    top_k,
    state,
    n_targets,
    coalesce(hits.n_targets_hit, 0) as n_targets_hit,
    n_targets_hit_overall,
    binomial_cdf(coalesce(hits.n_targets_hit, 0), n_targets, n_targets_hit_overall / n_targets)
        as p_value
from internal.selections
inner join overall using (method)
left join hits using (method, ranked_by, tier, top_k, state)
