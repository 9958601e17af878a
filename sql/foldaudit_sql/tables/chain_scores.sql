-- One row per target, chain and reference state, whether the chain is a model's or a reference's.
with chains as (
    select
        target,
        structure_id,
        chain
    from stored.model_chains
    union
    select
        target,
        structure_id,
        chain
    from stored.reference_states
)

select
    chains.target,
    chains.structure_id,
    chains.chain,
    states.state as reference_state,
    measured.n_region_residues,
    measured.region_coverage,
    measured.tm_region,
    measured.tm_chain,
    measured.tm_chain_by_model,
    measured.rmsd_region,
    measured.rmsd_chain,
    measured.rmsd_segment,
    measured.region_plddt
from chains
inner join stored.reference_states as states on chains.target = states.target
inner join lake_measurements as measured
    on chains.structure_id = measured.structure_id
        and chains.chain = measured.chain
        and states.gauge_id = measured.gauge_id
order by chains.target, chains.structure_id, chains.chain, states.state
