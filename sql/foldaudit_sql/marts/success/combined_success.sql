-- One row per target that was attempted: success over all methods together, where one method may
-- find one state and another the other. Models that were given a state's own structure as their
-- template are left out.
with by_method as (
    select
        target,
        method,
        coalesce(list(distinct state) filter (where state != 'other'), []) as states_found
    from internal.attempts
    anti join stored.model_templates using (model_id, method, target)
    group by target, method
),

by_target as (
    select
        target,
        n_states,
        difficulty,
        count(*) as n_methods,
        list_sort(list_distinct(flatten(list(states_found)))) as states_found,
        coalesce(list(method order by method) filter (where len(states_found) = n_states), [])
            as successful_methods
    from by_method
    inner join target_difficulty using (target)
    where has_alternatives
    group by target, n_states, difficulty
)

select
    target,
    n_methods,
    len(states_found) = n_states as is_success,
    states_found,
    successful_methods,
    difficulty
from by_target
