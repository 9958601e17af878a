select method, budget, n_targets, expected_success_rate
from success_by_budget
qualify n_targets = max(n_targets) over (partition by method)
order by method, budget
