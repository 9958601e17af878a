-- One row per target, measured chain, reference state and rule: does the chain pass?
with target_rules as (
    select
        target,
        kind,
        rule,
        metric,
        -- Negated where more is nearer, so that less always is.
        case when comparison like '>%' then -1 else 1 end as direction,
        direction * threshold as farthest,
        comparison like '%=' as is_inclusive,
        default_for is not null as is_default
    from stored.targets
    inner join state_rules
        on coalesce(default_for = case when kind = 'fold' then 'fold' else 'pocket' end, true)
)

select
    target,
    structure_id,
    chain,
    reference_state,
    rule,
    is_default,
    direction * case metric
        when 'tm_region' then scores.tm_region
        when 'tm_chain' then scores.tm_chain
        when 'rmsd_region' then scores.rmsd_region
        else pocket_distance
    end as remoteness,
    remoteness < farthest or (is_inclusive and remoteness = farthest) as is_passed,
    case
        when kind != 'fold' then unscored_reason
        when scores.region_coverage < thresholds.region_coverage
            or n_region_residues < thresholds.region_residues
            then 'it holds only ' || n_region_residues || ' residues of the region'
    end as unscored_reason,
    kind = 'fold' and coalesce(scores.rmsd_region <= near_miss_rmsd, false) as is_near,
    region_plddt
from stored.chain_scores as scores
inner join target_rules using (target)
cross join stored.thresholds
