with varied as (
    select *
    from parameter_states
    qualify count(distinct value) over (partition by target, parameter) between 2 and 30
)

select
    target,
    parameter,
    case
        when
            count(distinct method) over (partition by target, parameter) > 1
            then method || ', '
        else ''
    end
    || value as setting,
    state,
    n_models,
    share_of_models
from varied
qualify dense_rank() over (partition by target order by parameter != 'max_seq', parameter) <= 6
order by target, parameter != 'max_seq', parameter, method, numeric_value, value, state
