-- One row per target, measured chain, reference state and rule: does the chain pass?
with target_rules as (
    select
        target,
        is_site,
        rules.rule,
        rules.metric,
        -- Negated where more is nearer, so that less always is.
        case when rules.comparison like '>%' then -1 else 1 end as direction,
        direction * rules.threshold as farthest,
        rules.comparison like '%=' as is_inclusive,
        rules.rule = own.rule as is_default,
        own.metric = 'tm_region' as has_near_misses
    from stored.targets
    inner join stored.kinds using (kind)
    inner join stored.state_rules as own using (rule)
    inner join stored.state_rules as rules on own.rule = rules.rule or rules.default_for is null
)

select
    target,
    structure_id,
    chain,
    reference_state,
    rule,
    is_default,
    direction * internal.score_named(scores, metric) as rule_distance,
    rule_distance < farthest or (is_inclusive and rule_distance = farthest) as is_passed,
    coalesce(scores.unscored_reason, case
        when not is_site and not has_region
            then 'it holds only ' || n_region_residues || ' residues of the region'
    end) as unscored_reason,
    has_near_misses and coalesce(scores.rmsd_region <= near_miss_rmsd, false) as is_near,
    region_plddt
from stored.chain_scores as scores
inner join target_rules using (target)
cross join stored.thresholds
