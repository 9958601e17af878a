-- Every model chain is measured against every state, and has a state or a reason for having none.
with states as (
    select
        target,
        state
    from stored.reference_states
    where gauge_id is not null
)

select
    model_id,
    target,
    chain,
    'not measured against ' || states.state as fault
from stored.model_chains as chains
inner join states using (target)
where not exists (
        select 1 from stored.chain_scores as scores
        where scores.target = chains.target
            and scores.structure_id = chains.structure_id
            and scores.chain = chains.chain
            and scores.reference_state = states.state
    )
union all
select
    model_id,
    target,
    chain,
    'needs either a state or a reason' as fault
from all_model_states
where (state is null) = (unscored_reason is null)
