-- One row per method, ranking, tier, top-k and state: what picking by confidence would return.
-- A method whose models lack a ranking's score has only that ranking's top 'all'.
with selected as (
    select
        target,
        method,
        ranked_by,
        tier,
        top_k,
        state,
        n_models
    from selected_counts
),

scored_targets as (
    select distinct
        method,
        target
    from selected
),

method_states as (
    select distinct
        method,
        state
    from scored_targets
    inner join stored.outcomes using (target)
),

grid as (
    select distinct
        method,
        ranked_by,
        tiers.tier,
        top_k,
        method_states.state
    from selected
    inner join method_states using (method)
    cross join (values ('all'), ('medium'), ('good'), ('high')) as tiers (tier)
),

counts as (
    select
        method,
        ranked_by,
        tier,
        top_k,
        state,
        count(n_models) as n_targets_hit,
        coalesce(sum(n_models), 0) as n_models
    from grid
    left join selected using (method, ranked_by, tier, top_k, state)
    group by method, ranked_by, tier, top_k, state
),

totals as (
    select
        method,
        count(*) as n_targets
    from scored_targets
    group by method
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
inner join totals using (method)
window selection as (partition by method, ranked_by, tier, top_k)
