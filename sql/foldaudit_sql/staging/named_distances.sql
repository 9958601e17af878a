-- One row per target, chain and named distance.
select * exclude (spec_label, unscored_reason), spec_label as distance_name
from measured_distances
semi join stored.measured_chains using (target, structure_id, chain)
order by target, structure_id, chain, distance_name
