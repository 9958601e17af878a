-- One row per target, with the reason if it can't be measured.
select
    targets.target,
    targets.kind,
    targets.unresolved_reason is null as is_resolved,
    targets.unresolved_reason,
    targets.region,
    targets.region_length,
    targets.kind = 'fold'
    and targets.region_length <= thresholds.short_region_residues as is_short_region,
    targets.ground_state,
    targets.only_state,
    targets.ligand,
    case
        when targets.ligand is not null
            then targets.target in (
                    select target from stored.gauges
                    where kind = 'site'
                )
    end as has_site,
    targets.sequence
from stored.targets
cross join stored.thresholds
