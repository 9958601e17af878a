with dated as (
    select target, state, released from pdb_states
    where state is not null and released is not null
),

-- Every line starts before the first release and ends after the last, so that each step shows.
days as (
    select
        target,
        unnest(list(distinct released) || [min(released) - 365, max(released) + 90]) as released
    from dated
    group by target
),

counts as (
    select
        target,
        state,
        released,
        sum(count(dated.released)) over (partition by target, state order by released)::bigint
            as n_chains
    from days
    inner join stored.outcomes using (target)
    left join dated using (target, state, released)
    group by target, state, released
),

cutoffs as (
    select
        target, cutoff as released, string_agg(distinct weights, ', ' order by weights) as weights
    from stored.models
    inner join stored.model_chains using (model_id, method)
    inner join known_weights using (weights)
    where cutoff is not null
    group by target, cutoff
)

select
    target,
    round(year(released) + dayofyear(released) / 366, 2) as year,
    state,
    n_chains,
    weights
from (
    select * from counts
    union all by name
    select * from cutoffs
) as events
order by target, released, state
