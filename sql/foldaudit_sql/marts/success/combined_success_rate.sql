-- One row: the success rate of all methods together, with a Wilson interval.
with counts as (
    select
        count(*) as n_targets,
        count(*) filter (where is_success) as n_successes
    from combined_success
)

select
    n_targets,
    n_successes,
    n_successes / nullif(n_targets, 0) as success_rate,
    wilson(n_successes, n_targets, -1) as ci_low,
    wilson(n_successes, n_targets, 1) as ci_high
from counts
