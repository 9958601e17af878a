-- One row per method and target that it is compared on. Methods that share targets, also through
-- others, form a group; its targets are those that all of its methods have scored models of.
with recursive scored as materialized (
    select target, method, n_models, is_success from target_success
    where is_success is not null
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
)

select method, target, compared_methods, n_models, is_success
from scored
inner join method_groups using (method)
qualify count(*) over (partition by target) = len(compared_methods)
