-- One row per target and tier of confidence, as in Chakravarty et al.
select
    target,
    unnest(['all', 'medium', 'good', 'high']) as tier,
    unnest([0, tier_medium, tier_good, tier_high]) as minimum_share,
    unnest(range(1, 5)) as tier_number
from stored.thresholds
