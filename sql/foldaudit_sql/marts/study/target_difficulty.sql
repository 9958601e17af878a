-- One row per target: its states, and its hardest and its closest pair of them.
with counts as (
    select target, count(*) as n_states from stored.reference_states
    group by target
)

select
    target,
    n_states,
    only_state is not null as is_control,
    min(difficulty) as difficulty,
    bool_or(is_indistinct) as is_indistinct
from counts
inner join stored.targets using (target)
left join pair_separation using (target)
group by target, n_states, only_state
