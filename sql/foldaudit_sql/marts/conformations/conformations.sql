-- One row per target and conformation: what it holds, its representative, and what moves. Its state
-- is the one that most of its scored chains are in, leaving out models of low pLDDT unless it has
-- no others. A tie goes to the PDB chains' state, then to a known one, then by name.
with members as materialized (select * from internal.conformation_members),

counts as (
    select
        target,
        conformation,
        count(distinct model_id) as n_models,
        count(distinct model_id) filter (where is_confident) as n_confident,
        count(distinct model_id) filter (where is_confident is null) as n_unrated,
        count(pdb_id) as n_pdb_chains,
        count(distinct pdb_id) as n_entries
    from members
    group by target, conformation
),

by_state as (
    select
        target, conformation, state, is_confident is false as is_unsure, count(*) as n_in_state,
        count(pdb_id) as n_pdb_chains
    from members
    where state is not null
    group by target, conformation, state, is_unsure
    qualify is_unsure = min(is_unsure) over (partition by target, conformation)
),

states as (
    select
        target,
        conformation,
        arg_min(state, (-n_in_state, -n_pdb_chains, state = 'other', state)) as state,
        max(n_in_state) / sum(n_in_state) as state_share
    from by_state
    group by target, conformation
),

shown as (
    select target, conformation, min(model_id) as model_id, arg_min(path, (model_id, path)) as path
    from members
    semi join stored.conformation_representatives using (target, conformation, structure_id, chain)
    group by target, conformation
),

comparable as (
    select target from counts
    where n_pdb_chains > 0
    union
    select target from stored.reference_states
    where structure_id is not null
    union
    select target from states
),

judged as (
    select
        *,
        -- NULL where the target has states, and no chain here could be scored.
        target in (
            select target from internal.unjudged_targets
            where unscored_cause = 'no_states'
        )
        or (state = 'other' and state_share >= 0.8) as is_in_no_state,
        case when n_confident >= 3 then true when n_confident + n_unrated < 3 then false end
            as is_supported,
        -- A rule may see what CA atoms don't, such as a side chain.
        coalesce(state != 'other' and state != nearest_state, false) as is_overruled
    from stored.conformation_representatives
    inner join counts using (target, conformation)
    inner join shown using (target, conformation)
    left join states using (target, conformation)
)

select
    target,
    conformation,
    n_models,
    n_confident,
    n_pdb_chains,
    state,
    state_share,
    case
        when target in (select target from comparable)
            then is_supported and is_in_no_state and n_pdb_chains = 0 and is_like_state is not true
    end as is_novel,
    coalesce(nullif(state, 'other'), nearest_state) as nearest_state,
    case when not is_overruled then kind end as kind,
    case when not is_overruled then region end as region,
    case when not is_overruled then motion end as motion,
    is_like_state,
    n_entries,
    model_id,
    path,
    chain
from judged
order by target, conformation
