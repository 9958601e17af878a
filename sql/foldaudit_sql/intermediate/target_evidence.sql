-- One row per target and method: the states that it finds by their exposure, and what stands in the
-- way of a verdict.
with found as (
    select
        target,
        method,
        state,
        count(*) filter (where has_templates is not true) > 0 as is_found_unaided,
        bool_or(has_templates) as has_templates
    from model_states
    where state is not null
    group by target, method, state
),

counts as (
    select
        target,
        method,
        count(*) filter (where exposure = 'seen') as n_seen,
        count(*) filter (where exposure = 'unseen') as n_unseen,
        count(*) filter (where exposure = 'unknown') as n_uncertain,
        count(*) filter (where exposure = 'seen' and is_found_unaided) as n_seen_found,
        count(*) filter (where exposure = 'unseen' and is_found_unaided) as n_unseen_found,
        bool_or(has_templates and not is_found_unaided) as needs_templates
    from method_exposure
    inner join target_difficulty using (target)
    left join found using (target, method, state)
    where not is_control
    group by target, method
)

select
    target,
    method,
    n_seen,
    n_unseen,
    n_seen_found,
    n_unseen_found,
    case
        when n_unseen_found > 0 then null
        when needs_templates then 'templates'
        when n_uncertain > 0 then 'unknown_exposure'
        when n_seen_found = 0 then 'nothing_found'
    end as obstacle
from counts
