-- One row per method: how many targets it finds every state of, with a Wilson interval.
with counts as (
    select
        method,
        count(is_success) as n_targets,
        count(*) filter (where is_success) as n_successes,
        count(*) filter (where is_doubtful) as n_doubtful,
        coalesce(sum(n_models) filter (where is_success is not null), 0)::bigint as n_models
    from target_success
    group by method
)

select
    method,
    n_targets,
    n_successes,
    n_successes / nullif(n_targets, 0) as success_rate,
    wilson(n_successes, n_targets, -1) as ci_low,
    wilson(n_successes, n_targets, 1) as ci_high,
    n_doubtful,
    n_models
from counts
