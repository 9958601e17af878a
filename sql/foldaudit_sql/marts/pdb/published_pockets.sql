-- One row per target of cryptic-pocket-16: the counts and group that Lazou et al. print, the group
-- that our thresholds give to those counts, and what this study computes.
select
    target,
    n_closed,
    n_open,
    n_other,
    published.n_bound,
    n_unbound,
    published_balance,
    internal.balance_of(
        n_other / (n_closed + n_open + n_other),
        least(n_closed, n_open) / greatest(n_closed, n_open),
        thresholds
    ) as balance_from_counts,
    balance,
    chains_by_state
from stored.published_pockets as published
cross join stored.study_thresholds as thresholds
left join pdb_balance using (target)
