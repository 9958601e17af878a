with chains as (
    select target, method as source, state, path as name, pocket_volume from model_states
    union all
    select target, 'PDB' as source, state, pdb_id || '_' || chain as name, pocket_volume
    from pdb_states
    where not is_obsolete
    union all
    select target, 'References' as source, states.state, structure as name, pocket_volume
    from stored.reference_states as states
    inner join internal.chain_states using (target, structure_id, chain)
)

select target, source, state, name, round(pocket_volume) as value, hash(name) % 100 / 100 as jitter
from chains
where pocket_volume is not null and state is not null
qualify row_number() over (partition by target, source, state order by hash(name)) <= 60
order by target, source != 'References', source != 'PDB', source, name
