with kinds as (
    select
        target,
        method,
        case when list_contains(successful_methods, method) then len(successful_methods) else -1 end
            as n_successful
    from target_success
    left join combined_success using (target)
    where target_success.is_success
    union all
    select target, 'All methods' as method, len(successful_methods) as n_successful
    from combined_success
    where is_success
),

rates as (
    select method, n_targets, n_successes, ci_low, ci_high, false as is_combined
    from success_rates
    union all
    select 'All methods' as method, n_targets, n_successes, ci_low, ci_high, true as is_combined
    from combined_success_rate
    where (select count(*) from success_rates) > 1
)

select
    method,
    case coalesce(n_successful, 1)
        when -1 then 'With a state as template'
        when 0 then 'Only the methods together'
        when 1 then 'Unique to one method'
        else 'Shared by methods'
    end as kind,
    count(target) / n_targets as share,
    count(target) as n_successes,
    n_targets,
    ci_low,
    ci_high,
    rates.n_successes || '/' || n_targets as count
from rates
left join kinds using (method)
where n_targets > 0
group by method, kind, n_targets, rates.n_successes, ci_low, ci_high, is_combined
order by is_combined asc, rates.n_successes / n_targets desc, method asc, kind asc
