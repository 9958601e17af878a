-- One row per target, measured chain, reference state and rule: does the chain pass?
with applied as (
    select
        target,
        rule,
        metric,
        is_default,
        -- Negated where more is nearer, so that less always is.
        case when comparison like '>%' then -1 else 1 end as direction,
        direction * threshold as farthest,
        comparison like '%=' as is_inclusive
    from stored.target_rules
),

own_rules as (
    select target, is_site, metric = 'tm_region' as has_near_misses
    from stored.targets
    inner join (select kind, is_site from stored.kinds) as kinds using (kind)
    inner join stored.target_rules using (target)
    where is_default
),

by_condition as (
    select
        target,
        structure_id,
        chain,
        state,
        feature_name,
        bool_or(feature_value >= low and feature_value < high) as is_met
    from internal.feature_values
    inner join stored.state_conditions using (target, feature_name)
    group by target, structure_id, chain, state, feature_name
),

by_scores as (
    select
        target,
        structure_id,
        chain,
        reference_state,
        rule,
        direction * internal.score_named(scores, metric) as rule_distance,
        coalesce(scores.unscored_reason, case
            when not is_site and not has_region
                then 'it holds only ' || n_region_residues || ' residues of the region'
        end) as unscored_reason,
        has_near_misses and coalesce(scores.rmsd_region <= near_miss_rmsd, false) as is_near,
        region_plddt,
        is_default,
        farthest,
        is_inclusive
    from stored.chain_scores as scores
    inner join applied using (target)
    inner join own_rules using (target)
    inner join stored.thresholds using (target)
    where metric != 'n_unmet'
),

by_features as (
    select
        target,
        structure_id,
        chain,
        state as reference_state,
        rule,
        count(*) filter (where not is_met) as rule_distance,
        'it lacks an atom of ' || min(feature_name) filter (where is_met is null)
            as unscored_reason,
        false as is_near,
        null as region_plddt,
        is_default,
        farthest,
        is_inclusive
    from by_condition
    inner join applied using (target)
    group by target, structure_id, chain, state, rule, is_default, farthest, is_inclusive
)

select
    target,
    structure_id,
    chain,
    reference_state,
    rule,
    is_default,
    rule_distance,
    rule_distance < farthest or (is_inclusive and rule_distance = farthest) as is_passed,
    unscored_reason,
    is_near,
    region_plddt
from (
    select * from by_scores
    union all
    select * from by_features
) as tests
