-- One row per target, method and state: whether the method's weights saw the state, and whether
-- the method finds it. Where a method mixes weights, a state that any of them saw is seen.
with used as (
    select distinct target, method, weights from model_states
    where state is not null
),

exposures as (
    select
        target,
        method,
        state,
        case
            when bool_or(exposure = 'seen') then 'seen'
            when bool_and(coalesce(exposure = 'unseen', false)) then 'unseen'
            else 'unknown'
        end as exposure,
        max(n_chains) as n_chains
    from used
    inner join (select target, state from stored.reference_states) as states using (target)
    left join training_exposure using (target, weights, state)
    group by target, method, state
)

select
    target,
    method,
    state,
    exposure,
    n_chains,
    n_models,
    n_models > 0 as is_found
from exposures
inner join state_counts using (target, method, state)
