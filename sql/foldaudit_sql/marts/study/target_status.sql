-- One row per target, with the reason if it can't be measured.
select
    target,
    kind,
    unresolved_reason is null as is_resolved,
    unresolved_reason,
    region,
    region_length,
    metric = 'tm_region' and region_length <= short_region_residues as is_short_region,
    ground_state,
    only_state,
    ligand,
    case when ligand is not null then target in (select target from stored.site_scores) end
        as has_site,
    sequence
from stored.targets
inner join stored.kinds using (kind)
inner join stored.state_rules using (rule)
cross join stored.thresholds
