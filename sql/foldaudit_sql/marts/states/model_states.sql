-- One row per model chain, within a target and method: its state, confidence and settings.
with models as (
    select * exclude (is_snapshot) from internal.all_model_states
    where not is_snapshot
),

complexes as (
    select
        model_id,
        method,
        target,
        count(state) as n_scored_chains
    from models
    group by model_id, method, target
    having count(state) > 1
)

select
    models.*,
    case when state is not null then 1 / coalesce(n_scored_chains, 1) end as weight
from models
left join complexes using (model_id, method, target)
