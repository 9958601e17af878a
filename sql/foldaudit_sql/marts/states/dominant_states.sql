-- One row per target and method: the state that most models are closer to, which Chakravarty et
-- al. call Fold1. Models in 'other' vote too. A tie goes by name.
with votes as (
    select
        target,
        method,
        nearest_state as state,
        round(sum(weight), 9) as n_models
    from model_states
    where nearest_state is not null
    group by target, method, nearest_state
)

select
    target,
    method,
    state,
    n_models,
    n_models / sum(n_models) over (partition by target, method) as share_of_models,
    count(*) over (partition by target, method, n_models) > 1 as is_tied
from votes
qualify row_number() over (partition by target, method order by n_models desc, state asc) = 1
