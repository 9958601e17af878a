-- One row per entry that a PDB source or a reference names.
with mentions as (
    select pdb_id, experiment, deposited, released from stored.pdb_files
    union all
    select pdb_id, experiment, deposited, released from stored.ensemble_chains
    union all
    select pdb_id, experiment, deposited, released from stored.reference_states
)

select
    pdb_id,
    min(experiment) as experiment,
    min(deposited) as deposited,
    min(released) as released
from mentions
where pdb_id is not null
group by pdb_id
order by pdb_id
