-- One row per model chain that had one of its target's states as its template: AF2Rank's scores.
with templated as (
    select * from model_states
    where template is not null
),

named as (
    select target, state as template_state, unnest(template_names) as template
    from stored.reference_states
),

matched as (
    select distinct templated.*, template_state
    from templated
    inner join named
        on templated.target = named.target and lower(templated.template) = lower(named.template)
)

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
from matched
inner join target_status using (target)
inner join stored.template_tm_scores using (target, structure_id, chain, template_state)
