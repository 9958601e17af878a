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
        -- Negated for a fold, so that less is always nearer.
        min(coalesce(rmsd_segment, -tm_region)) as remoteness
    from model_states
    inner join stored.chain_scores using (target, structure_id, chain)
    where state is not null
    group by all
),

ranked as (
    select
        target,
        method,
        own_name,
        row_number() over (
            partition by target, reference_state order by min(remoteness), method, own_name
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

select target, kind, reference_state, job, network, round(abs(remoteness), 3) as score
from cells
inner join chosen using (target, method, own_name)
inner join target_status using (target)
order by
    target,
    reference_state,
    method,
    regexp_replace(own_name, '\d+$', ''),
    try_cast(regexp_extract(own_name, '\d+$') as double),
    network
