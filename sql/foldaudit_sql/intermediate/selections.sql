-- One row per target, method and way to select its models that their scores allow: a tier needs
-- pLDDT, and a top-k the score that it ranks by. Single-fold controls have no rows.
with scored as (
    select target, method, count(mean_plddt) > 0 as has_plddt, count(ptm) > 0 as has_ptm
    from model_states
    inner join target_difficulty using (target)
    where state is not null and not is_control
    group by target, method
)

select target, method, ranked_by, tier, top_k
from scored
inner join internal.tiers using (target)
cross join (values ('plddt'), ('ptm')) as rankings (ranked_by)
cross join (values ('1'), ('10'), ('all')) as tops (top_k)
where (tier = 'all' or has_plddt)
    and (top_k = 'all' or case ranked_by when 'ptm' then has_ptm else has_plddt end)
