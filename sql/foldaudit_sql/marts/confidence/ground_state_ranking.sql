-- One row per method and target with a ground state: does AF2Rank's composite favour it?
select
    target,
    method,
    max(composite) filter (where template_state = ground_state) as ground_composite,
    max(composite) filter (where template_state != ground_state) as excited_composite,
    ground_composite > excited_composite as is_ground_favoured
from template_scores
inner join stored.targets using (target)
where ground_state is not null
group by target, method
