select target, method, state, state_number, n_models, n_models > 0 as is_found
from state_counts
inner join target_states using (target, state)
order by target, method, state_number
