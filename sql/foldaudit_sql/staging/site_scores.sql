-- One row per target with a site, and chain.
select * exclude (spec_label, unscored_reason)
from measured_site
semi join stored.measured_chains using (target, structure_id, chain)
order by target, structure_id, chain
