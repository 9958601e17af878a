select method, budget, n_targets, n_short_targets, expected_success_rate, compared_methods
from success_by_budget
order by compared_methods, method, budget
