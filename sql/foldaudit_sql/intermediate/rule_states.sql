-- One row per target, measured chain and rule. Every verdict on a state comes from here. A tie
-- goes by name.
with summarised as (
    select
        target,
        structure_id,
        chain,
        rule,
        is_default,
        arg_min(reference_state, (rule_distance, reference_state)) as nearest,
        bool_or(is_passed) as is_in_state,
        bool_or(is_near) as is_near,
        min(region_plddt) as region_plddt,
        coalesce(
            min(unscored_reason),
            case
                when count(rule_distance) < count(*) then 'too little of its region can be compared'
            end
        ) as unscored_reason
    from internal.rule_tests
    group by target, structure_id, chain, rule, is_default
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
    case when unscored_reason is null then nearest end as nearest_state,
    case when unscored_reason is null then is_near and not is_in_state end as is_near_miss,
    case when unscored_reason is null then region_plddt end as region_plddt
from summarised
