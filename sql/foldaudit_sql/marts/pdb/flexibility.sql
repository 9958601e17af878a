-- One row per target and experimental chain with B-factors: is the region more flexible than the
-- rest? A reference that is also in the ensemble has a row as each.
with chains as (
    select target, pdb_id, chain, structure_id, state, false as is_reference from pdb_states
    union all
    select target, pdb_id, chain, structure_id, state, true as is_reference
    from stored.reference_states
)

select
    target,
    pdb_id,
    chain,
    state,
    is_reference,
    region_b_score,
    rest_b_score,
    region_flexible_share,
    rest_flexible_share
from chains
inner join stored.flexibility_scores using (target, structure_id, chain)
where region_b_score is not null
