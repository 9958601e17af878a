-- One row per target, chain of a model, and state that was its template.
select * exclude (spec_label, unscored_reason), spec_label as template_state
from measured_templates
semi join stored.measured_chains using (target, structure_id, chain)
order by target, structure_id, chain, template_state
