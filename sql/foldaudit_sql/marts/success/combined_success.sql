-- One row per target with a scored model: success over all methods together, where one method may
-- find one state and another the other.
with by_target as (
    select
        target,
        count(*) as n_methods,
        list_sort(list_distinct(flatten(list(states_found)))) as states_found,
        coalesce(list(method order by method) filter (where is_success), []) as successful_methods
    from target_success
    where is_success is not null
    group by target
)

select
    target,
    n_methods,
    len(states_found) = n_states as is_success,
    len(states_found) = n_states and is_indistinct as is_doubtful,
    states_found,
    successful_methods,
    difficulty
from by_target
inner join target_difficulty using (target)
