-- The three groups of Lazou et al. They print no thresholds; these reproduce all 16, narrowly.
create macro internal.balance_of(other_share, minority_ratio, thresholds) as case
    when other_share >= thresholds.balance_other then 'many_other'
    when minority_ratio >= thresholds.balance_minority then 'balanced'
    when minority_ratio is not null then 'imbalanced'
end
