-- One row per target, method and basis: the state that the basis holds most, and its share among
-- the named states there and in the models. Tied states are averaged, so their order can't matter.
with shares as (
    select
        target,
        method,
        state,
        state != 'other' as is_named,
        model_share,
        unnest(['pdb', 'training']) as basis,
        unnest([pdb_share, training_share]) as basis_share
    from populations
    inner join target_difficulty using (target)
    where has_alternatives
),

ranked as (
    select
        *,
        is_named and basis_share = max(basis_share) filter (where is_named) over own as leads_basis,
        is_named and model_share = max(model_share) filter (where is_named) over own as leads_models
    from shares
    where basis_share is not null
    window own as (partition by target, method, basis)
)

select
    target,
    method,
    basis,
    count(*) filter (where is_named) as n_states,
    case when count(*) filter (where leads_basis) = 1 then min(state) filter (where leads_basis) end
        as basis_majority,
    case
        when count(*) filter (where leads_models) = 1 then min(state) filter (where leads_models)
    end as model_majority,
    basis_majority = model_majority as is_majority_shared,
    round(
        max(basis_share) filter (where is_named)
        / nullif(sum(basis_share) filter (where is_named), 0),
        9
    ) as basis_majority_share,
    case
        when basis_majority_share is not null
            then round(
                    avg(model_share) filter (where leads_basis)
                    / nullif(sum(model_share) filter (where is_named), 0),
                    9
                )
    end as model_majority_share,
    round(sum(abs(model_share - basis_share)) / 2, 9) as variation_distance
from ranked
group by target, method, basis
