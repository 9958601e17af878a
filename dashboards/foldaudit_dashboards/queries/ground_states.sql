select
    target,
    method,
    format(
        '{}: ground wins {} of {}',
        method,
        count(*) filter (where is_ground_favoured) over (partition by method),
        count(*) over (partition by method)
    ) as label,
    ground_composite,
    excited_composite
from ground_state_ranking
where is_ground_favoured is not null
order by method, target
