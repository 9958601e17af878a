-- One row per target and method where the PDB's majority state has changed since the cut-off.
with majorities as (
    select
        target,
        method,
        min(basis_majority) filter (where basis = 'training') as training_majority,
        min(basis_majority) filter (where basis = 'pdb') as pdb_majority,
        min(model_majority) as model_majority
    from population_points
    group by target, method
)

select
    target,
    method,
    training_majority,
    pdb_majority,
    model_majority,
    case model_majority
        when training_majority then 'training'
        when pdb_majority then 'pdb'
        else 'neither'
    end as follows
from majorities
where training_majority != pdb_majority
