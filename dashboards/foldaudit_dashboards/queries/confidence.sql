select
    method,
    ranked_by,
    top_k,
    case tier when 'all' then 'any tier' else tier end
    || case top_k when 'all' then ', all' else ', top ' || top_k end as selection,
    state,
    share_of_targets,
    share_of_models,
    n_targets_hit,
    n_targets,
    n_models
from confidence_selection
inner join (select distinct tier, tier_number from internal.tiers) as tiers using (tier)
order by
    method asc,
    ranked_by asc,
    tier_number asc,
    top_k desc,
    state asc
