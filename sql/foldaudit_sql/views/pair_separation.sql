-- One row per target and pair of its states: how far apart the references are. Each score is the
-- closer of the two directions.
with between_references as (
    select
        scores.*,
        least(states.state, scores.reference_state) as state_a,
        greatest(states.state, scores.reference_state) as state_b
    from stored.reference_states as states
    inner join stored.chain_scores as scores using (target, structure_id, chain)
    where states.state != scores.reference_state
),

pairs as (
    select
        target,
        state_a,
        state_b,
        max(tm_region) as tm_region,
        max(tm_chain) as tm_chain,
        min(rmsd_region) as rmsd_region,
        min(rmsd_chain) as rmsd_chain
    from between_references
    group by target, state_a, state_b
)

select
    target,
    state_a,
    state_b,
    pairs.tm_region,
    tm_chain,
    rmsd_region,
    rmsd_chain,
    case
        when rmsd_chain > thresholds.complex_rmsd_chain
            and pairs.tm_region < thresholds.complex_tm_region then 'complex'
        else 'easy'
    end as difficulty,
    pairs.tm_region > thresholds.tm_region as is_indistinct
from pairs
cross join stored.thresholds
