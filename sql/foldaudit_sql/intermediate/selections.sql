-- One row per method and way to select its models: a ranking, a tier and a top-k. A method whose
-- models lack a ranking's score has only that ranking's top 'all'.
with by_method as (
    select
        method,
        count(distinct target) as n_targets,
        count(mean_plddt) > 0 as has_plddt,
        count(ptm) > 0 as has_ptm
    from model_states
    where state is not null
    group by method
)

select method, ranked_by, tier, top_k, n_targets
from by_method
cross join (values ('plddt'), ('ptm')) as rankings (ranked_by)
cross join (values ('1'), ('10'), ('all')) as tops (top_k)
cross join internal.tiers
where top_k = 'all' or case ranked_by when 'ptm' then has_ptm else has_plddt end
