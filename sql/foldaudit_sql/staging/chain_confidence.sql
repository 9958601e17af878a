-- One row per model chain that has pLDDT.
with thresholded as (
    select
        structure_id,
        chain,
        list_sum(plddts)::double / (100 * len(plddts)) as mean_plddt,
        len(list_filter(plddts, lambda hundredths: hundredths / 100 >= thresholds.plddt))
        / len(plddts) as confident_share
    from lake_chains
    cross join stored.thresholds
    where plddts is not null
)

select distinct
    structure_id,
    chain,
    mean_plddt,
    confident_share
from thresholded
semi join stored.model_chains using (structure_id, chain)
order by structure_id, chain
