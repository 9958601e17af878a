-- One row per target and verdict that a chain can get: each state, and 'other'.
select
    target,
    state
from stored.reference_states
union all
select
    target,
    'other' as state
from stored.targets
