-- One row per target and measured chain: its state by the target's own rule, and its site.
with sites as (
    select
        target,
        structure_id,
        chain,
        ligand_distance <= bound_distance as is_bound,
        pocket_volume
    from stored.site_scores
    cross join stored.thresholds
)

select
    target,
    structure_id,
    chain,
    state,
    unscored_reason,
    nearest_state,
    is_near_miss,
    region_plddt,
    is_bound,
    pocket_volume
from internal.rule_states
left join sites using (target, structure_id, chain)
where is_default
