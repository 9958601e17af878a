select
    target,
    method || ', recycle ' || recycle as step,
    state,
    count(*) as n_models,
    count(*) / sum(count(*)) over (partition by target, method, recycle) as share_of_models
from recycle_states
where state is not null
group by target, method, recycle, state
order by target, method, recycle, state
