-- One row per target, weights and state: how much of the state the weights could have seen.
with counts as (
    select
        target,
        weights,
        state,
        count(*) filter (where is_in_training and not is_reference) as n_chains,
        count(distinct pdb_id) filter (where is_in_training and not is_reference) as n_entries,
        count(*) filter (where is_in_training is null and not is_reference) as n_unknown,
        bool_or(is_in_training) filter (where is_reference) as is_reference_in_training
    from training_membership
    group by target, weights, state
)

select
    target,
    weights,
    state,
    coalesce(n_chains, 0) as n_chains,
    coalesce(n_entries, 0) as n_entries,
    coalesce(n_unknown, 0) as n_unknown,
    is_reference_in_training,
    case
        when state = 'other' then null
        when n_chains > 0 or is_reference_in_training then 'seen'
        when is_complete and is_resolved and coalesce(n_unknown, 0) = 0
            and (structure is null or not is_reference_in_training)
            then 'unseen'
        else 'unknown'
    end as exposure
from stored.outcomes
cross join (select weights from stored.weights) as sets
inner join target_status using (target)
left join stored.ensembles using (target)
left join target_states using (target, state)
left join counts using (target, weights, state)
