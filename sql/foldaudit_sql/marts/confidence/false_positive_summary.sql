-- One row per method: its false-positive rate averaged over targets, and pooled over models.
select
    method,
    count(false_positive_rate) as n_confident_targets,
    sum(n_confident) as n_confident,
    sum(n_false) as n_false,
    sum(n_near_misses) as n_near_misses,
    avg(false_positive_rate) as mean_false_positive_rate,
    sum(n_false) / nullif(sum(n_confident), 0) as pooled_false_positive_rate,
    avg(false_positive_rate_region) as mean_false_positive_rate_region,
    sum(n_false_region) / nullif(sum(n_confident_region), 0) as pooled_false_positive_rate_region
from false_positive_rates
group by method
