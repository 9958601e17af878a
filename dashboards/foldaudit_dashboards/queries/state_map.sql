-- The axes are the target's first two states.
with axes as (
    select
        target,
        min(state) filter (where state_number = 1) as state_x,
        min(state) filter (where state_number = 2) as state_y
    from target_states
    group by target
),

used_weights as (
    select target, first(weights order by n desc, weights asc) as weights
    from (
        select target, weights, count(*) as n
        from stored.models inner join stored.model_chains using (model_id, method)
        where weights is not null
        group by target, weights
    ) as counted
    group by target
),

models as (
    select
        target, path as name, method, state, structure_id as id, chain, mean_plddt as plddt,
        model_id
    from model_states
    where state is not null
),

chains as (
    -- Each state is sampled by itself, so a rare one is drawn whole.
    select *, 'Model' as source from models
    qualify row_number() over (partition by target, method, state order by model_id, chain) <= 120
    union all by name
    select models.*, 'Cluster centre' as source
    from models
    inner join stored.model_clusters using (model_id, method, target, chain)
    where is_centre and cluster <= 5
    union all by name
    select
        target, 'PDB chain' as source, pdb_id || '_' || chain as name, state, structure_id as id,
        chain, is_bound, pdb_id
    from pdb_states
    where state is not null and not is_obsolete
    qualify row_number() over (partition by target, state order by structure_id, chain) <= 120
    union all by name
    select target, 'Reference' as source, structure as name, state, structure_id as id, chain
    from stored.reference_states
),

scores as (
    select
        target,
        structure_id as id,
        chain,
        reference_state,
        round(score, 3) as score
    from internal.axis_scores
),

trained as (
    select target, pdb_id, chain, is_in_training
    from training_membership
    inner join used_weights using (target, weights)
    where not is_reference
)

select
    chains.target,
    source,
    name,
    method,
    state,
    to_x.score as x,
    to_y.score as y,
    round(plddt, 1) as plddt,
    case when is_bound then 'bound' when not is_bound then 'unbound' end as binding,
    case when is_in_training then 'yes' when not is_in_training then 'no' end as training,
    axis_label,
    is_more_nearer,
    state_x,
    state_y,
    weights,
    spacing,
    threshold
from chains
inner join axes using (target)
inner join internal.target_axes using (target)
inner join scores as to_x
    on chains.target = to_x.target and chains.id = to_x.id and chains.chain = to_x.chain
        and state_x = to_x.reference_state
inner join scores as to_y
    on chains.target = to_y.target and chains.id = to_y.id and chains.chain = to_y.chain
        and state_y = to_y.reference_state
left join trained
    on chains.target = trained.target and chains.pdb_id = trained.pdb_id
        and chains.chain = trained.chain
left join used_weights on chains.target = used_weights.target
order by
    chains.target,
    list_position(['Model', 'PDB chain', 'Cluster centre', 'Reference'], source),
    chains.id,
    method
