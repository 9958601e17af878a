-- Whether a chain was in a training set. A deposit date before the cut-off proves nothing.
create macro internal.membership_of(weights, is_listed, experiment, deposited, released) as case
    when weights.has_list and is_listed is false then 'not_listed'
    when coalesce(released, deposited) > weights.cutoff then 'after_cutoff'
    when weights.is_nmr_excluded and experiment ilike '%nmr%' then 'nmr_excluded'
    when weights.has_list and is_listed is null then 'unknown'
    when weights.is_nmr_excluded and experiment is null then 'unknown'
    when weights.cutoff is not null and released is null then 'unknown'
    when weights.has_list then 'listed'
    when weights.cutoff is not null then 'before_cutoff'
    else 'unknown'
end
