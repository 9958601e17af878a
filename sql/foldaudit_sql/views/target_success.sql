-- One row per target and method: did the method find every state?
with by_method as (
    select
        target,
        method,
        count(distinct model_id) filter (where state is not null) as n_models,
        count(unscored_reason) as n_unscored,
        list_sort(coalesce(list(distinct state) filter (where state != 'other'), []))
            as states_found
    from model_states
    group by target, method
),

judged as (
    select
        by_method.*,
        n_states,
        is_indistinct,
        case when n_models > 0 then len(states_found) = n_states end as is_success
    from by_method
    inner join target_difficulty using (target)
)

select
    target,
    method,
    n_models,
    is_success,
    is_success and is_indistinct as is_doubtful,
    n_states,
    len(states_found) as n_states_found,
    states_found,
    n_unscored
from judged
