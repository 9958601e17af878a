-- One row per target and method: the ratios and groups of pdb_balance, for its models.
with ratios as (
    select
        target,
        method,
        sum(share_of_models) filter (where state = 'other') as other_share,
        internal.minority_ratio_of(list(n_models) filter (where state != 'other'))
            as minority_ratio
    from state_counts
    group by target, method
)

select
    target,
    method,
    other_share,
    minority_ratio,
    internal.balance_of(other_share, minority_ratio, thresholds) as balance
from ratios
inner join stored.thresholds using (target)
