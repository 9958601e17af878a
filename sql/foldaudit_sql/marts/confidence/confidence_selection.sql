-- One row per method, ranking, tier, top-k and state: what picking by confidence would return.
-- A method whose models lack a ranking's score has only that ranking's top 'all'.
with method_states as (
    select distinct method, state from state_counts
),

counts as (
    select
        method,
        ranked_by,
        tier,
        top_k,
        state,
        n_targets,
        count(n_models) as n_targets_hit,
        coalesce(sum(n_models), 0) as n_models
    from internal.selections
    inner join method_states using (method)
    left join selected_counts using (method, ranked_by, tier, top_k, state)
    group by method, ranked_by, tier, top_k, state, n_targets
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
