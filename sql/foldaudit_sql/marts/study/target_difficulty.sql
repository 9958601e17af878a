-- One row per target: its states, and its hardest and its closest pair of them.
with counts as (
    select target, count(state) as n_states
    from stored.targets
    left join stored.reference_states using (target)
    group by target
)

select
    target,
    n_states,
    only_state is not null as is_control,
    min(difficulty) as difficulty,
    bool_or(is_indistinct) as is_indistinct,
    n_states > 1 and only_state is null as has_alternatives
from counts
inner join stored.targets using (target)
left join pair_separation using (target)
group by target, n_states, only_state
