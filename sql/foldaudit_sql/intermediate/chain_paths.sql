-- One row per measured chain of a target with two references or more: where it lies along the way
-- between them. RMSDs over the same residues are taken as the sides of a triangle.
with distances as materialized (
    select
        target,
        structure_id,
        chain,
        reference_state,
        state_number,
        metric in ('rmsd_chain', 'rmsd_region') as is_judged_by_rmsd,
        internal.score_named(scores, path_metric) as rmsd
    from stored.chain_scores as scores
    inner join stored.target_rules using (target)
    inner join (
        select target, state as reference_state, state_number from stored.reference_states
    ) as states using (target, reference_state)
    where is_default and path_metric is not null
),

paths as (
    select
        target,
        least(states.state_number, distances.state_number) as first_number,
        greatest(states.state_number, distances.state_number) as second_number,
        min(rmsd) as path_length
    from stored.reference_states as states
    inner join distances using (target, structure_id, chain)
    where state != reference_state
    group by target, first_number, second_number
),

nearest as (
    select
        target,
        structure_id,
        chain,
        arg_min(reference_state, (rmsd, reference_state)) as nearest_by_shared_residues
    from distances
    where is_judged_by_rmsd and rmsd is not null
    group by target, structure_id, chain
),

placed as (
    select
        target,
        structure_id,
        chain,
        first_number = 1 and second_number = 2 as is_first_path,
        (power(one.rmsd, 2) - power(another.rmsd, 2) + power(path_length, 2))
        / nullif(2 * power(path_length, 2), 0) as progress,
        sqrt(greatest(power(one.rmsd, 2) - power(progress * path_length, 2), 0)) as off_path,
        least(rmsd_domain, path_length / 2) as path_width,
        least(one.rmsd, another.rmsd) >= path_width as is_past_ends
    from distances as one
    inner join distances as another using (target, structure_id, chain)
    inner join paths using (target)
    inner join stored.thresholds using (target)
    where one.state_number = first_number and another.state_number = second_number
)

select
    target,
    structure_id,
    chain,
    min(progress) filter (where is_first_path) as progress,
    bool_or(progress > 0 and progress < 1 and off_path < path_width and is_past_ends)
        as is_on_path,
    any_value(nearest_by_shared_residues) as nearest_by_shared_residues
from placed
left join nearest using (target, structure_id, chain)
group by target, structure_id, chain
