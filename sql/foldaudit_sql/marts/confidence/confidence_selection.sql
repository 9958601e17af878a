-- One row per method, ranking, tier, top-k and state: what picking by confidence would return.
-- n_targets counts the targets that have the state, and models with the scores to select by.
with counts as (
    select
        method,
        ranked_by,
        tier,
        top_k,
        state,
        count(*) as n_targets,
        count(*) filter (where n_models > 0) as n_targets_hit,
        sum(n_models) as n_models
    from internal.selection_outcomes
    group by method, ranked_by, tier, top_k, state
)

select
    method,
    ranked_by,
    tier,
    top_k,
    state,
    case
        when state = 'other'
            then greatest(n_targets + n_targets_hit - sum(n_targets_hit) over selection, 0)
        else n_targets_hit
    end / n_targets as share_of_targets,
    n_models / nullif(sum(n_models) over selection, 0) as share_of_models,
    n_targets,
    n_targets_hit,
    n_models
from counts
window selection as (partition by method, ranked_by, tier, top_k)
