-- One row per target, method, value of a run parameter, and state that a model is in.
with by_settings as (
    select target, method, params, state, sum(weight) as n_models
    from model_states
    where state is not null
    group by target, method, params, state
),

by_value as (
    select
        target,
        method,
        state,
        n_models,
        unnest(map_keys(params)) as parameter,
        unnest(map_values(params)) as value
    from by_settings
)

select
    target,
    method,
    parameter,
    value,
    try_cast(value as double) as numeric_value,
    state,
    round(sum(n_models), 9) as n_models,
    sum(n_models) / sum(sum(n_models)) over (partition by target, method, parameter, value)
        as share_of_models
from by_value
group by target, method, parameter, value, state
