-- Whether the weights' list holds a chain, or any chain of the entry if none is given. NULL for a
-- structure with no PDB id.
create macro internal.is_listed(of_weights, entry, entry_chain) as case
    when pdb_id_of(entry) is not null
        then exists (
                select 1 from stored.training_lists as lists
                where lists.weights = of_weights
                    and lists.pdb_id = entry
                    and coalesce(lists.chain = entry_chain, true)
            )
end
