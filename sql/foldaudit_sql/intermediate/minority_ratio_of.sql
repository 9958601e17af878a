-- The rarest state's count over the commonest's; NULL with one state, or with no chain in any.
create macro internal.minority_ratio_of(counts) as case
    when len(counts) > 1 then list_min(counts) / nullif(list_max(counts), 0)
end
