-- One row per target and state: its reference, and where the region lies in it.
select
    target,
    state,
    state_number,
    structure,
    path,
    chain,
    located_region,
    pdb_id,
    released
from stored.reference_states
