-- One row per target, source of chains and outcome: a state, 'other' or 'unscored'. Where a target
-- has no states, its conformations stand in for them. `method` is NULL for the PDB.
with chains as (
    select
        target, method, false as is_obsolete, structure_id, chain, state, is_between,
        mean_plddt >= thresholds.plddt as is_confident, false as is_undated,
        coalesce(weight, 1) as weight, unscored_cause = 'impossible' as is_impossible
    from model_states
    inner join stored.thresholds using (target)
    union all
    select
        target, null as method, is_obsolete is true as is_obsolete, structure_id, chain, state,
        is_between, null as is_confident, released is null as is_undated, 1 as weight,
        false as is_impossible
    from pdb_states
),

outcomes as (
    select
        chains.*,
        case
            when is_impossible then 'unscored'
            when unscored_cause = 'no_states'
                then coalesce('conformation ' || conformation, 'other')
            else coalesce(state, 'unscored')
        end as outcome,
        case when unscored_cause = 'no_states' then conformation end as conformation
    from chains
    left join internal.unjudged_targets using (target)
    left join stored.chain_conformations using (target, structure_id, chain)
)

select
    target,
    method,
    is_obsolete,
    outcome,
    round(sum(weight), 9) as n_chains,
    round(coalesce(sum(weight) filter (where is_between), 0), 9) as n_between,
    round(coalesce(sum(weight) filter (where is_confident), 0), 9) as n_confident_chains,
    count(*) filter (where is_undated) as n_undated,
    coalesce(
        min(state_number), min(conformation), case outcome when 'other' then 1000 else 1001 end
    ) as place
from outcomes
left join (select target, state, state_number from stored.reference_states) as states
    using (target, state)
group by target, method, is_obsolete, outcome
order by target asc, method asc nulls last, is_obsolete asc, place asc
