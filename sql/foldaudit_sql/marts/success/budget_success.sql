-- One row per target, method and budget: the exact chance that so many models, drawn from those
-- stored without replacement, hold every state. Budgets run 1, 2, 5, 10 and on, to the number
-- stored.
with models as (
    select target, method, bit_or(coalesce(1 << (state_number - 1), 0)) as held
    from internal.attempts
    left join stored.reference_states using (target, state)
    group by target, method, model_id
),

kinds as (
    select target, method, held, count(*) as n_alike from models
    group by target, method, held
),

subsets as (
    select target, unnest(range(1 << n_states)) as subset from target_difficulty
    where has_alternatives
),

-- Inclusion and exclusion over the subsets of states that a draw could miss.
avoiding as (
    select
        target,
        method,
        subset,
        sum(n_alike)::bigint as n_models,
        coalesce(sum(n_alike) filter (where held & subset = 0), 0)::bigint as n_without
    from kinds
    inner join subsets using (target)
    group by target, method, subset
)

select
    target,
    method,
    budget,
    n_models,
    round(greatest(sum(
        case
            when n_without >= budget
                then power(-1, bit_count(subset))
                    * exp(
                        internal.log_choose(n_without, budget)
                        - internal.log_choose(n_models, budget)
                    )
            else 0
        end
    ), 0), 8) as success_chance
from avoiding
inner join internal.budgets on budget <= n_models
group by target, method, budget, n_models
