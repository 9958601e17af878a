-- One row per target: what charts plot as the distance to a state, and the rule's border.
select
    target,
    axis_metric,
    axis_label,
    comparison like '>%' as is_more_nearer,
    metric,
    threshold,
    spacing
from stored.targets
inner join stored.kinds using (kind)
inner join stored.state_rules using (rule)
left join stored.pocket_spacings using (target)
