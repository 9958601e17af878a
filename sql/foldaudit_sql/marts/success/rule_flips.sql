-- One row per target, method and other published rule under which success flips.
select target, method, rule, is_success, n_reassigned
from rule_successes
where is_flipped
