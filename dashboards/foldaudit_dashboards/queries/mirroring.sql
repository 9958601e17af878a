select
    basis,
    method,
    method || coalesce(format(' (ρ = {:.2f}, p = {:.2g})', spearman, p_value), ' (no ρ)') as label,
    target,
    basis_majority,
    basis_majority_share,
    model_majority_share
from population_points
inner join population_correlations using (method, basis)
where model_majority_share is not null
order by basis desc, method asc, target asc
