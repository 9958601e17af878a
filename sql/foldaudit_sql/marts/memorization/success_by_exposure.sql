-- One row per method and group of targets: those with all, some or none of their states seen in
-- training, and those where that is unknown.
with targets as (
    select
        target,
        method,
        case
            when bool_and(exposure = 'seen') then 'all'
            when bool_and(exposure = 'unseen') then 'none'
            when bool_or(exposure = 'seen') and bool_or(exposure = 'unseen') then 'some'
            else 'unknown'
        end as states_seen
    from method_exposure
    group by target, method
),

counts as (
    select
        method,
        states_seen,
        count(*) as n_targets,
        count(*) filter (where is_success) as n_successes
    from targets
    inner join target_success using (target, method)
    where is_success is not null
    group by method, states_seen
)

select
    method,
    states_seen,
    n_targets,
    n_successes,
    n_successes / n_targets as success_rate,
    wilson(n_successes, n_targets, -1) as ci_low,
    wilson(n_successes, n_targets, 1) as ci_high
from counts
