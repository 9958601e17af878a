-- One row per chain of each recycle snapshot: how a prediction changes while it is recycled.
select
    model_id,
    path,
    target,
    method,
    job,
    network,
    seed,
    recycle,
    chain,
    state,
    unscored_reason,
    mean_plddt,
    region_plddt,
    ptm
from internal.all_model_states
where recycle is not null
