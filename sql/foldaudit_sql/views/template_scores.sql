-- One row per model chain that had one of its target's states as its template: AF2Rank's scores.
with templated as (
    select * from model_states
    where template is not null
),

-- The parameter may name the state, its structure, or its structure's file.
named as (
    select
        target,
        state as template_state,
        unnest([
            state,
            regexp_replace(state, '[^\pL\pN_.-]', '_', 'g'),
            structure,
            split_part(parse_filename(path), '.', 1)
        ]) as template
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
inner join (
    select * exclude (gauge_name), gauge_name as template_state from stored.further_scores
    where kind = 'template'
) as scores using (target, structure_id, chain, template_state)
