-- One row per target, measured chain and reference state: the score that charts plot.
select
    target,
    structure_id,
    chain,
    reference_state,
    internal.score_named(scores, axis_metric) as score
from stored.chain_scores as scores
inner join internal.target_axes using (target)
