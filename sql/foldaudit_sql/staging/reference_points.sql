-- One row per target with a segment RMSD, and ordered pair of its states.
select
    target,
    state,
    spec_label as reference_state,
    rmsd_segment as coordinate
from stored.reference_states
inner join measured_states using (target, structure_id, chain)
where rmsd_segment is not null
