-- One row per rule for putting a chain in a state. A chain is in the nearest state, if it passes.
-- target_status has the border as it holds for each target.
select rule, metric, comparison, threshold, default_for, provenance
from stored.state_rules
