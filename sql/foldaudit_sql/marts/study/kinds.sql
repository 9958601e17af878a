-- One row per kind of motion, with the rule that judges it and the score that charts plot.
select kind, description, rule, axis_metric, axis_label, is_site, has_side_chains
from stored.kinds
