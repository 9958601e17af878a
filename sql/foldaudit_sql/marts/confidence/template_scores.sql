-- One row per model chain that had one of its target's states as its template: AF2Rank's scores.
select
    model_id,
    path,
    target,
    method,
    chain,
    template_state,
    mean_plddt,
    region_plddt,
    ptm,
    tm_template,
    case when is_resolved then tm_template_region end as tm_template_region,
    mean_plddt * ptm * tm_template as composite
from model_states
inner join stored.model_templates using (model_id, method, target)
inner join target_status using (target)
inner join stored.template_tm_scores using (target, structure_id, chain, template_state)
