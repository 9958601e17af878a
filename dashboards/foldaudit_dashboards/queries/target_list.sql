-- One row per target: its line in the table, and the words at the top of its page.
with states as (
    select
        target,
        list(state order by state_number) as states,
        string_agg(
            state || coalesce(
                ' (' || structure || coalesce(', residues ' || located_region, '') || ')', ''
            ),
            ' and ' order by state_number
        ) as described
    from target_states
    group by target
),

counts as (
    select
        target,
        method,
        string_agg(
            format('{:t,g} {}', round(n_models, 1), state), ', ' order by state = 'other', state
        )
            as by_state
    from state_counts
    group by target, method
),

on_the_way as (
    select target, method, sum(weight) as n_between from model_states
    where is_between
    group by target, method
),

methods as (
    select
        target,
        count(is_success) as n_methods,
        count(*) filter (where is_success) as n_successes,
        sum(n_unscored) as n_unscored,
        list_distinct(flatten(list(states_found))) as found,
        list(
            method || ': ' || coalesce(by_state, 'no scored model') || '.'
            || coalesce(format(' Between two states: {:t,g}.', round(n_between, 1)), '')
            || coalesce(' Memorization: ' || verdict || '.', '')
            order by method
        ) as by_method
    from target_success
    left join counts using (target, method)
    left join on_the_way using (target, method)
    left join (
        select target, method, verdict
        from target_verdicts
        inner join internal.target_evidence using (target, method)
        where obstacle is null
    ) as verdicts using (target, method)
    group by target
),

models as (
    select target, count(distinct model_id) filter (where state is not null) as n_models
    from model_states
    group by target
),

errors as (
    select target, sum(n_false) / nullif(sum(n_confident), 0) as false_positive_rate
    from false_positive_rates
    group by target
)

select
    target,
    coalesce(kind, '–') as kind,
    coalesce(states, []) as states,
    coalesce('States: ' || described || '.', 'It has no states.') as description,
    motion,
    rule_reason,
    coalesce(found, []) as found,
    coalesce(n_models, 0) as n_models,
    coalesce(n_methods, 0) as n_methods,
    coalesce(n_successes, 0) as n_successes,
    by_method,
    false_positive_rate,
    n_chains,
    concat_ws(
        ' ',
        'Unresolved: ' || unresolved_reason || '.',
        case when is_control then 'A single-fold control.' end,
        case
            when given_kind != kind then 'Judged as a ' || kind || ', not a ' || given_kind || '.'
        end,
        case
            when
                is_derived and n_states > 1 and metric != 'n_unmet'
                then 'Derived from the references.'
        end,
        case when is_short_region then 'A short region, which TM-scores judge harshly.' end,
        case when methods.n_unscored > 0 then 'Unscored chains: ' || methods.n_unscored || '.' end
    ) as notes
from target_status
left join states using (target)
inner join target_difficulty using (target)
left join methods using (target)
left join models using (target)
left join errors using (target)
left join ensemble_status using (target)
order by target
