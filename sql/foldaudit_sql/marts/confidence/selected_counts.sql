-- One row per target, method, ranking, tier, top-k and state that a selected model is in. A model
-- with no pLDDT is only in the tier 'all', and one with no score to rank by only in the top 'all'.
with chains as (
    select
        model_id,
        target,
        method,
        state,
        weight,
        confident_share,
        mean_plddt,
        ptm
    from model_states
    where state is not null
),

models as (
    select
        model_id,
        target,
        method,
        avg(confident_share) as confident_share,
        avg(mean_plddt) as mean_plddt,
        avg(ptm) as ptm
    from chains
    group by model_id, target, method
),

in_tiers as (
    select
        models.*,
        tier
    from models
    inner join internal.tiers using (target)
    where coalesce(confident_share, 0) >= minimum_share
),

best_ten as (
    select
        target,
        method,
        tier,
        min_by(model_id, (-confident_share, -mean_plddt, model_id), 10)
        filter (where mean_plddt is not null) as by_plddt,
        min_by(model_id, (-ptm, model_id), 10) filter (where ptm is not null) as by_ptm
    from in_tiers
    group by target, method, tier
),

best as (
    select
        target,
        method,
        tier,
        ranked_by,
        top_k,
        unnest((case when ranked_by = 'ptm' then by_ptm else by_plddt end)[:top_k::int]) as model_id
    from best_ten
    cross join (values ('plddt'), ('ptm')) as rankings (ranked_by)
    cross join (values ('1'), ('10')) as tops (top_k)
),

whole_tiers as (
    select
        target,
        method,
        tier,
        state,
        sum(weight) as n_models
    from in_tiers
    inner join chains using (model_id, target, method)
    group by target, method, tier, state
)

select
    target,
    method,
    ranked_by,
    tier,
    top_k,
    state,
    round(sum(weight), 9) as n_models
from best
inner join chains using (model_id, target, method)
group by target, method, ranked_by, tier, top_k, state
union all
select
    target,
    method,
    ranked_by,
    tier,
    'all' as top_k,
    state,
    round(n_models, 9) as n_models
from whole_tiers
cross join (values ('plddt'), ('ptm')) as rankings (ranked_by)
