-- One row per target: its states, and its hardest and its closest pair of them.
with counts as (
    select
        target,
        count(*) as n_states
    from stored.reference_states
    group by target
)

select
    target,
    n_states,
    min(difficulty) as difficulty,
    bool_or(is_indistinct) as is_indistinct
from counts
left join pair_separation using (target)
group by target, n_states
