-- One row per target, measured chain and rule. Every verdict on a state comes from here. A tie
-- goes by name.
with summarised as (
    select
        target,
        structure_id,
        chain,
        rule,
        arg_min(reference_state, (rule_distance, reference_state)) as nearest,
        count(*) filter (where is_passed) as n_passed,
        bool_or(is_near) as is_near,
        min(region_plddt) as region_plddt,
        coalesce(
            min(unscored_reason),
            case
                when count(rule_distance) < count(*) then 'too little of its region can be compared'
            end
        ) as lack
    from internal.rule_tests
    group by target, structure_id, chain, rule
),

judged as (
    select
        summarised.*,
        is_default,
        is_folded,
        n_passed > 0 and coalesce(is_folded or not is_default, true) as is_in_state,
        -- A chain that meets no state's conditions is no nearer to one than to another.
        n_passed > 0 or metric != 'n_unmet' as has_nearest,
        coalesce(chain_geometry.unscored_reason, lack, case
            when is_exclusive and n_passed > 1
                then 'it fits several states at once, so it lacks too much of what moves'
        end) as unscored_reason
    from summarised
    inner join stored.target_rules using (target, rule)
    left join stored.site_folds using (target, structure_id, chain)
    left join stored.chain_geometry using (target, structure_id, chain)
)

select
    target,
    structure_id,
    chain,
    rule,
    is_default,
    case
        when unscored_reason is not null then null
        when is_in_state then nearest
        else 'other'
    end as state,
    unscored_reason,
    case when unscored_reason is null and has_nearest then nearest end as nearest_state,
    case
        when unscored_reason is null then is_near and not is_in_state and is_folded is not false
    end as is_near_miss,
    case when unscored_reason is null then region_plddt end as region_plddt
from judged
