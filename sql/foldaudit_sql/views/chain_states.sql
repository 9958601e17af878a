-- One row per target and measured chain. Every verdict on a state comes from here.
with summarised as (
    select
        target,
        structure_id,
        chain,
        arg_min(reference_state, (-tm_region, reference_state)) as nearest_state,
        max(tm_region) as best_tm_region,
        count(tm_region) = count(*) as is_measured,
        min(rmsd_region) as least_rmsd_region,
        min(n_region_residues) as n_region_residues,
        min(region_coverage) as region_coverage,
        min(region_plddt) as region_plddt
    from stored.chain_scores
    group by target, structure_id, chain
),

judged as (
    select
        summarised.*,
        best_tm_region > thresholds.tm_region as is_in_state,
        least_rmsd_region <= thresholds.near_miss_rmsd as is_near,
        case
            when summarised.region_coverage < thresholds.region_coverage
                or n_region_residues < thresholds.region_residues
                then 'the chain holds only ' || n_region_residues || ' residues of the region'
            when not is_measured then 'the chain shares too little of the region with a reference'
        end as unscored_reason
    from summarised
    cross join stored.thresholds
)

select
    target,
    structure_id,
    chain,
    case
        when unscored_reason is not null then null
        when is_in_state then nearest_state
        else 'other'
    end as state,
    unscored_reason,
    case when unscored_reason is null then nearest_state end as nearest_state,
    case
        when unscored_reason is null then not is_in_state and coalesce(is_near, false)
    end as is_near_miss,
    case when unscored_reason is null then region_plddt end as region_plddt
from judged
