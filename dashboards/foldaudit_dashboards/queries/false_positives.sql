select
    method,
    target,
    false_positive_rate,
    n_false,
    n_confident,
    n_near_misses,
    n_between,
    hash(target) % 100 / 100 as jitter
from false_positive_rates
where false_positive_rate is not null
order by method, target
