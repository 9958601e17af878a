-- One row per method: how many targets it finds every state of, with a Wilson interval.
with counts as (
    select
        method,
        count(is_success) as n_targets,
        count(*) filter (where is_success) as n_successes
    from target_success
    group by method
),

-- A model that belongs to several targets is still one model.
models as (
    select
        method,
        count(distinct model_id) as n_models,
        count(distinct model_id) filter (where template_state is not null) as n_given_state
    from model_states
    inner join target_difficulty using (target)
    left join stored.model_templates using (model_id, method, target)
    where state is not null and has_alternatives
    group by method
)

select
    method,
    n_targets,
    n_successes,
    n_successes / nullif(n_targets, 0) as success_rate,
    wilson(n_successes, n_targets, -1) as ci_low,
    wilson(n_successes, n_targets, 1) as ci_high,
    coalesce(n_models, 0) as n_models,
    coalesce(n_given_state, 0) as n_given_state
from counts
left join models using (method)
