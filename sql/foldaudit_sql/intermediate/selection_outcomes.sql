-- One row per row of selections and state of its target, 'other' included: the models selected in
-- it, and whether it has any model at all.
with counts as materialized (
    select * from selected_counts
),

overall as (
    select target, method, state, true as is_found from counts
    where ranked_by = 'plddt' and tier = 'all' and top_k = 'all'
)

select
    target,
    method,
    ranked_by,
    tier,
    top_k,
    state,
    coalesce(n_models, 0) as n_models,
    coalesce(is_found, false) as is_found
from internal.selections
inner join stored.outcomes using (target)
left join counts using (target, method, ranked_by, tier, top_k, state)
left join overall using (target, method, state)
