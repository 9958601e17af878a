-- One row per target and experimental chain.
select
    target,
    structure_id,
    chain,
    list_avg(region_b_scores) as region_b_score,
    list_avg(rest_b_scores) as rest_b_score,
    len(list_filter(region_b_scores, lambda z: z >= flexible_b_score))
    / nullif(len(region_b_scores), 0) as region_flexible_share,
    len(list_filter(rest_b_scores, lambda z: z >= flexible_b_score))
    / nullif(len(rest_b_scores), 0) as rest_flexible_share
from measured_experiments
semi join stored.measured_chains using (target, structure_id, chain)
inner join stored.thresholds using (target)
order by target, structure_id, chain
