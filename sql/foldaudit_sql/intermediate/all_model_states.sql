-- One row per model chain, as in model_states, and also per chain of each recycle snapshot.
select
    models.model_id,
    models.path,
    chains.target,
    models.method,
    models.weights,
    chains.chain,
    states.state,
    coalesce(geometry.unscored_reason, targets.unscored_reason, states.unscored_reason)
        as unscored_reason,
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
    -- ColabFold's config says `templates = false` also where the study names a template.
    case
        when internal.is_on(models.template) then true
        else internal.is_on(coalesce(models.params['templates'], models.template))
    end as has_templates,
    models.is_relaxed,
    models.is_experimental,
    models.is_snapshot,
    chains.identity,
    chains.coverage,
    chains.structure_id,
    states.is_between,
    states.progress,
    geometry.is_physical,
    states.is_folded,
    states.contacts_kept,
    case
        when geometry.unscored_reason is not null then 'impossible'
        when targets.unscored_cause is not null then targets.unscored_cause
        when states.unscored_reason is not null then 'incomplete'
    end as unscored_cause,
    coalesce(
        not has_templates,
        coalesce(models.has_default_templates, sets.has_default_templates) is not true or null
    ) as is_template_free
from stored.models
inner join stored.model_chains as chains using (model_id, method, structure_id)
left join stored.weights as sets using (weights)
left join internal.unjudged_targets as targets using (target)
left join internal.chain_states as states using (target, structure_id, chain)
left join stored.chain_confidence as confidence using (target, structure_id, chain)
left join stored.chain_geometry as geometry using (target, structure_id, chain)
