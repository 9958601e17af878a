-- One row per model chain, as in model_states, and also per chain of each recycle snapshot.
select
    models.model_id,
    models.path,
    chains.target,
    models.method,
    models.weights,
    chains.chain,
    states.state,
    coalesce(
        'the target is unresolved: ' || targets.unresolved_reason, states.unscored_reason
    ) as unscored_reason,
    confidence.mean_plddt,
    states.region_plddt,
    models.ptm,
    models.seed,
    models.rank,
    models.params,
    states.nearest_state,
    states.is_near_miss,
    states.pocket_volume,
    confidence.confident_share,
    models.iptm,
    models.ranking_score,
    models.job,
    models.network,
    models.sample,
    models.recycle,
    models.frame,
    models.template,
    coalesce(try_cast(models.params['templates'] as boolean), models.template is not null or null)
        as has_templates,
    models.is_relaxed,
    models.is_experimental,
    models.is_snapshot,
    chains.identity,
    chains.coverage,
    chains.structure_id
from stored.models
inner join stored.model_chains as chains using (model_id, method)
inner join stored.targets on chains.target = targets.target
left join internal.chain_states as states
    on chains.target = states.target
        and chains.structure_id = states.structure_id
        and chains.chain = states.chain
left join stored.chain_confidence as confidence
    on chains.structure_id = confidence.structure_id and chains.chain = confidence.chain
