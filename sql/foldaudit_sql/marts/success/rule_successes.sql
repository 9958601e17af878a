-- One row per target, method and published rule: the verdict by that rule, beside the target's own.
with chains as (
    select model_id, target, method, structure_id, chain, state as own_state, weight
    from internal.attempts
),

by_rule as (
    select
        target,
        method,
        rule,
        is_default,
        count(distinct state) filter (where state != 'other') as n_states_found,
        round(coalesce(sum(weight) filter (where state != own_state), 0), 9) as n_reassigned,
        sum(weight * (state = 'other')::int) / sum(weight) as other_share
    from chains
    inner join internal.rule_states using (target, structure_id, chain)
    where state is not null or own_state is null
    group by target, method, rule, is_default
    -- Impossible chains alone make no verdict by a rule that can't judge the method's others.
    qualify count(state) > 0 or sum(count(state)) over (partition by target, method) = 0
)

select
    target,
    method,
    rule,
    is_default,
    n_states_found = n_states as is_success,
    is_success != bool_or(is_success and is_default) over (partition by target, method)
        as is_flipped,
    n_reassigned,
    other_share
from by_rule
inner join target_difficulty using (target)
where has_alternatives
