-- One row per target: what charts plot as the distance to a state, and the rule's border if it can
-- be drawn there.
select
    target,
    coalesce(axis_metric, metric) as axis_metric,
    axis_label,
    comparison like '>%' as is_more_nearer,
    case when coalesce(axis_metric, metric) = metric or spacing is not null then threshold end
        as threshold,
    spacing
from stored.targets
inner join (select kind, axis_metric, axis_label from stored.kinds) as kinds using (kind)
inner join stored.target_rules using (target)
left join stored.pocket_spacings using (target)
where is_default
