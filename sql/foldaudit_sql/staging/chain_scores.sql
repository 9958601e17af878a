-- One row per target, chain and reference state, for models, PDB chains and references alike. It
-- has the columns of every metric that is measured against states.
with scores as materialized (
    select * exclude (spec_label), spec_label as reference_state
    from measured_states
    semi join stored.measured_chains using (target, structure_id, chain)
),

distances as (
    select
        target,
        structure_id,
        chain,
        state as reference_state,
        sqrt(sum(power(rmsd_segment - coordinate, 2))) as to_point
    from scores
    inner join stored.reference_points using (target, reference_state)
    group by target, structure_id, chain, state
),

needs as (
    select target, state as reference_state, n_region_needed from stored.reference_states
)

select
    scores.*,
    to_point / greatest(spacing, 0.000001) as pocket_distance,
    n_region_residues >= n_region_needed as has_region
from scores
inner join needs using (target, reference_state)
left join distances using (target, structure_id, chain, reference_state)
left join stored.pocket_spacings using (target)
order by target, structure_id, chain, reference_state
