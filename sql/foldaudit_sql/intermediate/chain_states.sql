-- One row per target and measured chain: its state by the target's own rule, its place between the
-- references, and its site.
select
    target,
    structure_id,
    chain,
    state,
    unscored_reason,
    coalesce(case when state = 'other' then nearest_by_shared_residues end, nearest_state)
        as nearest_state,
    is_near_miss,
    region_plddt,
    ligand_distance <= bound_distance as is_bound,
    pocket_volume,
    case
        when state is not null
            then state = 'other' and is_on_path is true and is_folded is not false
    end as is_between,
    case when state is not null then progress end as progress,
    is_folded,
    site_folds.contacts_kept
from internal.rule_states
inner join stored.thresholds using (target)
left join stored.site_scores using (target, structure_id, chain)
left join stored.site_folds using (target, structure_id, chain)
left join internal.chain_paths using (target, structure_id, chain)
where is_default
order by target, structure_id, chain
