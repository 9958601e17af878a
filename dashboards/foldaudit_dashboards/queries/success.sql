with by_method as (
    select
        method,
        n_targets,
        n_successes,
        ci_low,
        ci_high,
        'Only this method' as rare_kind,
        (select count(*) from unique_successes as own where own.method = rates.method) as n_rare
    from success_rates as rates
    where n_targets > 0
),

together as (
    select
        'All methods' as method,
        n_targets,
        n_successes,
        ci_low,
        ci_high,
        'Only the methods together' as rare_kind,
        (select count(*) from combined_success where is_success and successful_methods = []) as n_rare
    from combined_success_rate
    where (select count(*) from by_method) > 1
),

parts as (
    select
        *,
        unnest([rare_kind, 'Another method too']) as kind,
        unnest([n_rare, n_successes - n_rare]) as n_of_kind
    from (select * from by_method union all select * from together) as both_kinds
)

select
    method,
    case when rare_kind != 'Only this method' and kind != rare_kind then 'Some method alone' else kind end
        as kind,
    n_of_kind / n_targets as share,
    n_of_kind as n_successes,
    n_targets,
    ci_low,
    ci_high,
    parts.n_successes || '/' || n_targets as count
from parts
order by rare_kind desc, parts.n_successes / n_targets desc, method asc, kind asc
