-- Every chain is measured against every state, and has a state or a reason for having none.
with chains as (
    select target, structure_id, chain from stored.model_chains
    union all
    select target, structure_id, chain from stored.ensemble_chains
),

states as (
    select target, state as reference_state from stored.reference_states
    where gauge_id is not null
)

select target, structure_id, chain, 'not measured against ' || reference_state as fault
from chains
inner join states using (target)
anti join stored.chain_scores using (target, structure_id, chain, reference_state)
union all
select target, structure_id, chain, 'needs either a state or a reason' as fault
from chain_states
where (state is null) = (unscored_reason is null)
