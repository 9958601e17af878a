-- One row per target and PDB chain in its ensemble, obsolete ones included.
select
    chains.target,
    chains.pdb_id,
    chains.chain,
    chains.identity,
    chains.experiment,
    chains.resolution,
    chains.released,
    chains.is_obsolete,
    states.is_bound,
    states.state,
    coalesce(targets.unscored_reason, states.unscored_reason) as unscored_reason,
    states.nearest_state,
    states.pocket_volume,
    chains.coverage,
    chains.deposited,
    chains.revised,
    chains.mutations,
    chains.ligands,
    chains.path,
    chains.structure_id,
    states.is_between,
    states.progress,
    states.is_folded
from stored.ensemble_chains as chains
left join internal.unjudged_targets as targets on chains.target = targets.target
left join internal.chain_states as states
    on chains.target = states.target
        and chains.structure_id = states.structure_id
        and chains.chain = states.chain
