-- One row per target and model chain that has pLDDT.
with chains as (
    select distinct target, structure_id, chain from stored.model_chains
)

select distinct
    target,
    structure_id,
    chain,
    list_sum(plddts)::double / (100 * len(plddts)) as mean_plddt,
    len(list_filter(plddts, lambda hundredths: hundredths / 100 >= thresholds.plddt))
    / len(plddts) as confident_share
from lake_chains
inner join chains using (structure_id, chain)
inner join stored.thresholds using (target)
where plddts is not null
order by target, structure_id, chain
