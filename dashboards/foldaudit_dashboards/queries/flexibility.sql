select target, state, region_b_score, rest_b_score
from flexibility
where is_reference and rest_b_score is not null
order by target, state
