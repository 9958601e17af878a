-- One row per single-fold control and method: models, confident or not, in a state that the
-- protein doesn't have. Unlike in false_positive_rates, 'other' is not counted.
with chains as (
    select
        target,
        method,
        weight,
        state not in (only_state, 'other') as is_false,
        coalesce(mean_plddt >= thresholds.plddt, false) as is_confident
    from model_states
    inner join stored.targets using (target)
    inner join stored.thresholds using (target)
    where state is not null and only_state is not null
)

select
    target,
    method,
    round(sum(weight), 9) as n_models,
    round(sum(weight * is_false::int), 9) as n_false,
    n_false / n_models as wrong_state_rate,
    round(sum(weight * is_confident::int), 9) as n_confident,
    sum(weight * (is_false and is_confident)::int) / nullif(n_confident, 0)
        as confident_wrong_state_rate
from chains
group by target, method
