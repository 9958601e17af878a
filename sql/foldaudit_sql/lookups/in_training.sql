-- Was my structure in the training set? One row per weights, for an entry or a chain:
-- from in_training('2oug_C'). Dates come from any file of a PDB source, and from the references.
create macro in_training(structure) as table
    with asked as (
        select
            coalesce(pdb_id_of(structure), error('not a PDB id: ' || structure)) as pdb_id,
            chain_of(structure) as chain
    ),

    dated as (
        select
            asked.pdb_id,
            asked.chain,
            entries.experiment,
            entries.deposited,
            entries.released
        from asked
        left join stored.entry_dates as entries on asked.pdb_id = entries.pdb_id
    ),

    listed as (
        select distinct lists.weights
        from stored.training_lists as lists
        inner join asked
            on lists.pdb_id = asked.pdb_id and coalesce(lists.chain = asked.chain, true)
    )

    select
        sets.weights,
        is_member(
            membership_of(sets, listed.weights is not null, experiment, deposited, released)
        ) as is_in_training,
        membership_of(sets, listed.weights is not null, experiment, deposited, released)
            as membership,
        dated.pdb_id,
        dated.chain,
        dated.released,
        sets.cutoff
    from stored.weights as sets
    cross join dated
    left join listed on sets.weights = listed.weights
    order by sets.weights
