with measures as (
    select target, structure_id, chain, distance_name || ' (Å)' as measure, distance as value
    from stored.named_distances
    union all
    select target, structure_id, chain, dihedral_name || ' (°)' as measure, dihedral as value
    from stored.named_dihedrals
    union all
    -- With one state there is no map, and this stands in for it.
    select
        target, structure_id, chain, axis_label || ' to ' || reference_state as measure,
        score as value
    from internal.axis_scores
    inner join internal.target_axes using (target)
    inner join target_difficulty using (target)
    where n_states = 1
)

select
    target,
    measure,
    coalesce(method, 'PDB') as source,
    coalesce(state, 'other') as state,
    coalesce(model_id, pdb_id) || '_' || chain as name,
    round(value, 2) as value,
    hash(name) % 100 / 100 as jitter
from measures
inner join internal.named_chains as chains using (target, structure_id, chain)
inner join target_difficulty using (target)
where measures.value is not null and (chains.state is not null or n_states = 0)
qualify row_number() over (partition by target, measure, source, chains.state order by hash(name))
    <= 60
order by target, measure like '%(°)', measure, source != 'PDB', source, name
