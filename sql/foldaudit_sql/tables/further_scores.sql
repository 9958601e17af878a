-- One row per target, chain and further gauge: its site, template, distances or flexibility.
select
    target,
    structure_id,
    chain,
    kind,
    gauge_name,
    ligand_distance,
    pocket_volume,
    tm_template,
    tm_template_region,
    distance,
    list_avg(region_b_scores) as region_b_score,
    list_avg(rest_b_scores) as rest_b_score,
    len(list_filter(region_b_scores, lambda z: z >= flexible_b_score))
    / nullif(len(region_b_scores), 0) as region_flexible_share,
    len(list_filter(rest_b_scores, lambda z: z >= flexible_b_score))
    / nullif(len(rest_b_scores), 0) as rest_flexible_share
from stored.measured_chains
inner join (
    select target, kind, gauge_name, gauge_id from stored.gauges
    where kind in ('site', 'template', 'distance', 'flexibility')
) as gauges using (target)
inner join lake_measurements using (structure_id, chain, gauge_id)
cross join stored.thresholds
order by kind, target, structure_id, chain, gauge_name
