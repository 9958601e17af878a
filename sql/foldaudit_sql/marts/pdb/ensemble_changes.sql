-- One row per refresh and chain that it added, revised or marked obsolete. The state is the
-- chain's today.
with changes as (
    select
        refreshed_at::timestamp as refreshed_at,
        target,
        pdb_id,
        chain,
        change,
        state,
        refreshed_at = min(refreshed_at) over (partition by target) as is_first_refresh,
        refreshed_at = min(refreshed_at) over (partition by target, state) as is_first_of_state
    from stored.ensemble_log
    semi join stored.targets using (target)
    left join pdb_states using (target, pdb_id, chain)
)

select
    refreshed_at,
    target,
    pdb_id,
    chain,
    change,
    state,
    coalesce(state != 'other' and is_first_of_state and not is_first_refresh, false)
        as is_new_state,
    is_first_refresh
from changes
