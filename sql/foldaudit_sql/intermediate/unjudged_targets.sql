-- One row per target that can give no chain a state, and why.
select
    target,
    case when unresolved_reason is null then 'no_states' else 'unresolved' end as unscored_cause,
    coalesce('the target is unresolved: ' || unresolved_reason, 'the target has no states')
        as unscored_reason
from stored.targets
anti join stored.target_rules using (target)
