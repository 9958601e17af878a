-- One row per target, method and state, 'other' included: its share of the scored models, of
-- today's ensemble, and of the chains that the method's weights are known to have seen.
with in_pdb as (
    select target, state, count(*) as n_pdb_chains
    from pdb_states
    where state is not null and not is_obsolete
    group by target, state
),

used as (
    select distinct target, method, weights from model_states
    where state is not null
),

in_training as (
    select
        target,
        method,
        state,
        count(distinct(pdb_id, chain)) filter (where is_in_training) as n_training_chains,
        count(distinct(pdb_id, chain)) filter (where is_in_training is null) as n_unknown
    from used
    inner join training_membership using (target, weights)
    where not is_reference
    group by target, method, state
),

counts as (
    select
        target,
        method,
        state,
        n_models,
        share_of_models as model_share,
        coalesce(n_pdb_chains, 0) as n_pdb_chains,
        coalesce(n_training_chains, 0) as n_training_chains,
        coalesce(n_unknown, 0) as n_unknown
    from state_counts
    left join in_pdb using (target, state)
    left join in_training using (target, method, state)
)

select
    target,
    method,
    state,
    model_share,
    n_pdb_chains / nullif(sum(n_pdb_chains) over own, 0) as pdb_share,
    n_training_chains / nullif(sum(n_training_chains) over own, 0) as training_share,
    n_models,
    n_pdb_chains,
    n_training_chains,
    n_unknown
from counts
window own as (partition by target, method)
