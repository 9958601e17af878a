-- One row per method and budget: the success rate to expect from that many models of each target.
-- Methods that share targets are compared on one set: the targets that all of them have. A target
-- with fewer models than the budget counts with those that it has.
select
    method,
    budget,
    count(*) as n_targets,
    avg(coalesce(success_chance, is_success::int)) as expected_success_rate,
    count(*) filter (where targets.n_models < budget) as n_short_targets,
    compared_methods
from internal.compared_targets as targets
cross join internal.budgets
left join budget_success using (target, method, budget)
group by method, budget, compared_methods
having max(targets.n_models) >= budget
