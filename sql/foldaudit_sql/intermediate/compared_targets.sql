-- One row per method and target that it is compared on. Methods that share targets, also through
-- others, form a group; its targets are those that all of its methods have attempted. If there
-- are none, it falls apart into the methods that have the very same targets.
with recursive scored as materialized (
    select target, method, is_success, count(distinct model_id) as n_models
    from internal.attempts
    inner join target_success using (target, method)
    where is_success is not null
    group by target, method, is_success
),

sharing as materialized (
    select distinct one.method, another.method as fellow
    from scored as one
    inner join scored as another using (target)
),

linked as (
    select method, fellow from sharing
    union
    select linked.method, sharing.fellow
    from linked
    inner join sharing on linked.fellow = sharing.method
),

method_groups as (
    select method, list(fellow order by fellow) as compared_methods from linked
    group by method
),

in_common as materialized (
    select method, target, compared_methods, n_models, is_success
    from scored
    inner join method_groups using (method)
    qualify count(*) over (partition by target) = len(compared_methods)
),

left_over as (
    select method, list(target order by target) as own_targets from scored
    anti join in_common using (method)
    group by method
),

alike as (
    select
        method,
        list_sort(list(method) over (partition by own_targets)) as compared_methods
    from left_over
)

select * from in_common
union all
select method, target, compared_methods, n_models, is_success from scored
inner join alike using (method)
