-- Whether a membership means "in the training set"; NULL for 'unknown'.
create macro internal.is_member(membership) as nullif(membership, 'unknown') in (
    'listed', 'before_cutoff'
)
