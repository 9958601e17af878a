-- One row per method and basis: do the models' state shares follow the PDB's, or the training
-- set's? Statistics are NULL under 5 targets.
select
    method,
    basis,
    coalesce(n_targets, 0) as n_targets,
    spearman,
    ci_low,
    ci_high,
    p_value,
    majority_agreement,
    majority_p_value,
    mean_distance,
    coalesce(n_only_other, 0) as n_only_other
from (select distinct method from stored.models) as methods
cross join (values ('pdb'), ('training')) as bases (basis)
left join stored.correlations using (method, basis)
