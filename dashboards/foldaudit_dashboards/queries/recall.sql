select method, standing, n_states, n_states_found, recall, ci_low, ci_high
from recall_by_exposure
where standing != 'unknown'
order by method, standing
