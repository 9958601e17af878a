select
    target,
    distance_name,
    coalesce(method, 'PDB') as source,
    state,
    coalesce(model_id, pdb_id) || '_' || chain as name,
    round(distance, 2) as value,
    hash(name) % 100 / 100 as jitter
from residue_distances
where distance is not null and state is not null
qualify row_number() over (partition by target, distance_name, source, state order by hash(name))
    <= 60
order by target, distance_name, source != 'PDB', source, name
