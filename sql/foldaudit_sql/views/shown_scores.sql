-- One row per target, measured chain and reference state. Region scores are NULL where the chain
-- holds too little of the region. model_scores and pdb_scores add names to these rows.
with scores as (
    select
        chain_scores.*,
        chain_scores.region_coverage >= thresholds.region_coverage
        and chain_scores.n_region_residues >= thresholds.region_residues as has_region
    from stored.chain_scores
    cross join stored.thresholds
)

select
    target,
    structure_id,
    chain,
    reference_state,
    case when has_region then tm_region end as tm_region,
    tm_chain,
    tm_chain_by_model,
    case when has_region or rmsd_segment is not null then rmsd_region end as rmsd_region,
    rmsd_chain,
    rmsd_segment,
    pocket_distance,
    region_coverage
from scores
