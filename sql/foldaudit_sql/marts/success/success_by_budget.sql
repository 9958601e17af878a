-- One row per method and budget: the success rate to expect, over the targets with that many
-- models.
select
    method,
    budget,
    count(*) as n_targets,
    avg(success_chance) as expected_success_rate
from budget_success
group by method, budget
