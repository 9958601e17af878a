-- One row per weights, target and chain of its ensemble or reference of its states: could the
-- weights have seen it? A reference that is also in the ensemble has a row as each.
with chains as (
    select
        target, pdb_id, chain, state, false as is_reference, is_obsolete,
        experiment, deposited, released
    from pdb_states
    union all
    select
        states.target,
        states.pdb_id,
        states.chain,
        states.state,
        true as is_reference,
        null as is_obsolete,
        coalesce(states.experiment, dates.experiment) as experiment,
        coalesce(states.deposited, dates.deposited) as deposited,
        coalesce(states.released, dates.released) as released
    from stored.reference_states as states
    left join stored.entry_dates as dates on states.pdb_id = dates.pdb_id
    where states.structure is not null
),

judged as (
    select
        chains.*,
        sets.weights,
        internal.membership_of(
            sets,
            internal.is_listed(sets.weights, chains.pdb_id, chains.chain),
            experiment,
            deposited,
            released
        ) as membership
    from chains
    cross join stored.weights as sets
)

select
    weights,
    target,
    pdb_id,
    chain,
    membership,
    internal.is_member(membership) as is_in_training,
    state,
    released,
    is_obsolete,
    is_reference
from judged
