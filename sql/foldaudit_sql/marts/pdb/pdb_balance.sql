-- One row per target with scored chains in today's ensemble: how evenly they fill its states. Read
-- the two ratios first: the groups' borders are narrow.
with counts as (
    select
        target,
        state,
        count(chain) filter (where not is_obsolete) as n_in_state,
        count(*) filter (where is_bound and not is_obsolete) as n_bound,
        count(*) filter (where not is_bound and not is_obsolete) as n_unbound
    from stored.outcomes
    left join pdb_states using (target, state)
    group by target, state
),

ratios as (
    select
        target,
        sum(n_in_state) filter (where state = 'other') / sum(n_in_state) as other_share,
        internal.minority_ratio_of(list(n_in_state) filter (where state != 'other'))
            as minority_ratio,
        sum(n_in_state)::bigint as n_chains,
        map(list(state order by state), list(n_in_state order by state)) as chains_by_state,
        case when sum(n_bound + n_unbound) > 0 then sum(n_bound)::bigint end as n_bound
    from counts
    group by target
    having n_chains > 0
)

select
    target,
    other_share,
    minority_ratio,
    internal.balance_of(other_share, minority_ratio, thresholds) as balance,
    n_chains,
    chains_by_state,
    n_bound
from ratios
inner join stored.thresholds using (target)
