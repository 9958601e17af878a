-- One row per scored model chain: what it adds to the counts of false positives.
select
    model_id,
    target,
    method,
    is_near_miss,
    is_between,
    state = 'other' or coalesce(state != only_state, false) as is_false,
    case when mean_plddt >= thresholds.plddt then weight else 0 end as confident_weight,
    region_plddt >= thresholds.plddt as has_confident_region
from model_states
inner join (select target, only_state from stored.targets) as targets using (target)
inner join stored.thresholds using (target)
where state is not null
