-- One row per target and method: did the method find every state? NULL for a single-fold control,
-- and for a target with under two states.
with by_state as (
    select
        target,
        method,
        state,
        round(sum(weight), 9) as n_models,
        count(unscored_reason) as n_unscored
    from model_states
    group by target, method, state
),

by_method as (
    select
        target,
        method,
        round(coalesce(sum(n_models), 0))::bigint as n_scored,
        sum(n_unscored)::bigint as n_unscored,
        min(n_models) filter (where state != 'other') as n_rarest,
        coalesce(list(state order by state) filter (where state != 'other'), []) as states_found
    from by_state
    group by target, method
),

attempted as (
    select distinct target, method, true as is_attempted from internal.attempts
)

select
    target,
    method,
    n_scored as n_models,
    case
        when has_alternatives and is_attempted then len(states_found) = n_states
    end as is_success,
    is_success and n_rarest / n_scored >= populated_share as is_success_populated,
    n_states,
    len(states_found) as n_states_found,
    states_found,
    n_unscored
from by_method
inner join target_difficulty using (target)
inner join stored.thresholds using (target)
left join attempted using (target, method)
