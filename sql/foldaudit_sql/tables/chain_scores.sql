-- One row per target, chain and reference state, for models, PDB chains and references alike.
with scores as materialized (
    select target, state as reference_state, measured.*
    from stored.measured_chains
    inner join (select target, state, gauge_id from stored.reference_states) as states
        using (target)
    inner join lake_measurements as measured using (structure_id, chain, gauge_id)
),

-- For a pocket, a chain is a point whose coordinates are its RMSDs to the references.
reference_points as (
    select target, state, reference_state, rmsd_segment as coordinate
    from stored.reference_states
    inner join scores using (target, structure_id, chain)
    where rmsd_segment is not null
),

distances as materialized (
    select
        target,
        structure_id,
        chain,
        state as reference_state,
        sqrt(sum(power(rmsd_segment - coordinate, 2))) as to_point
    from scores
    inner join reference_points using (target, reference_state)
    group by target, structure_id, chain, state
),

spacings as (
    select target, min(to_point) as spacing
    from stored.reference_states
    inner join distances using (target, structure_id, chain)
    where state != reference_state
    group by target
)

select
    target,
    structure_id,
    chain,
    reference_state,
    n_region_residues,
    region_coverage,
    tm_region,
    tm_chain,
    tm_chain_by_model,
    rmsd_region,
    rmsd_chain,
    rmsd_segment,
    to_point / greatest(spacing, 0.000001) as pocket_distance,
    region_plddt,
    unscored_reason
from scores
left join distances using (target, structure_id, chain, reference_state)
left join spacings using (target)
order by target, structure_id, chain, reference_state
