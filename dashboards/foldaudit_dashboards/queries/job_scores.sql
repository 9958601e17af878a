with cells as (
    select
        target,
        method,
        coalesce(
            params['cluster'],
            nullif(concat_ws(', ', nullif(job, target), 'depth ' || params['max_seq']), ''),
            job,
            split_part(parse_filename(path), '.', 1)
        ) as own_name,
        least(coalesce(network, sample, 1), 25) as network,
        reference_state,
        -- Negated where more is nearer, so that less always is.
        min(case when is_more_nearer then -score else score end) as signed_score
    from model_states
    inner join internal.axis_scores using (target, structure_id, chain)
    inner join internal.target_axes using (target)
    where state is not null
    group by all
),

ranked as (
    select
        target,
        method,
        own_name,
        row_number() over (
            partition by target, reference_state order by min(signed_score), method, own_name
        ) as place
    from cells
    group by target, method, own_name, reference_state
),

chosen as (
    select
        target,
        method,
        own_name,
        case when count(distinct method) over own > 1 then method || ', ' else '' end
        || own_name as job
    from ranked
    group by target, method, own_name
    window own as (partition by target)
    qualify count(*) over own > 1
        and row_number() over (partition by target order by min(place), method, own_name) <= 40
)

select
    target,
    axis_label,
    is_more_nearer,
    reference_state,
    job,
    network,
    round(abs(signed_score), 3) as score
from cells
inner join chosen using (target, method, own_name)
inner join internal.target_axes using (target)
order by
    target,
    reference_state,
    method,
    regexp_replace(own_name, '\d+$', ''),
    try_cast(regexp_extract(own_name, '\d+$') as double),
    network
