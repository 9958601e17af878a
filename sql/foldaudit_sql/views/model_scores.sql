-- One row per model chain and reference state: the raw distances. Region scores are NULL where the
-- chain holds too little of the region.
with scores as (
    select
        chain_scores.*,
        chain_scores.region_coverage >= thresholds.region_coverage
        and chain_scores.n_region_residues >= thresholds.region_residues as has_region
    from stored.chain_scores
    cross join stored.thresholds
)

select
    models.model_id,
    models.path,
    chains.target,
    models.method,
    chains.chain,
    scores.reference_state,
    case when scores.has_region then scores.tm_region end as tm_region,
    scores.tm_chain,
    scores.tm_chain_by_model,
    case when scores.has_region then scores.rmsd_region end as rmsd_region,
    scores.rmsd_chain,
    scores.rmsd_segment,
    scores.region_coverage,
    models.frame
from stored.models
inner join stored.model_chains as chains using (model_id, method)
inner join scores
    on chains.target = scores.target
        and chains.structure_id = scores.structure_id
        and chains.chain = scores.chain
where not models.is_snapshot
