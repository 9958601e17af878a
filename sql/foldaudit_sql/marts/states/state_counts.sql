-- One row per target, method and state, 'other' included, for methods with a scored model.
with counts as (
    select
        target,
        method,
        state,
        sum(weight) as n_models
    from model_states
    where state is not null
    group by target, method, state
),

totals as (
    select
        target,
        method,
        round(sum(n_models)) as n_scored
    from counts
    group by target, method
)

select
    target,
    method,
    state,
    coalesce(round(n_models, 9), 0) as n_models,
    coalesce(round(n_models, 9), 0) / n_scored as share_of_models
from totals
inner join stored.outcomes using (target)
left join counts using (target, method, state)
