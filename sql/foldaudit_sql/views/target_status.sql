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
    targets.sequence
from stored.targets
cross join stored.thresholds
