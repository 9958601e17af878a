-- One row per target and pair of its states: how far apart the references are. Each score is the
-- closer of the two directions.
with between_references as (
    select
        target,
        least(state, reference_state) as state_a,
        greatest(state, reference_state) as state_b,
        tm_region,
        tm_chain,
        rmsd_region,
        rmsd_chain,
        rmsd_segment
    from stored.reference_states
    inner join stored.chain_scores using (target, structure_id, chain)
    where state != reference_state
),

pairs as (
    select
        target,
        state_a,
        state_b,
        max(tm_region) as tm_region,
        max(tm_chain) as tm_chain,
        min(rmsd_region) as rmsd_region,
        min(rmsd_chain) as rmsd_chain,
        min(rmsd_segment) as rmsd_segment
    from between_references
    group by target, state_a, state_b
)

select
    target,
    state_a,
    state_b,
    pairs.tm_region,
    pairs.tm_chain,
    pairs.rmsd_region,
    rmsd_chain,
    rmsd_segment,
    case
        when rmsd_segment is not null then null
        when rmsd_chain > complex_rmsd_chain and pairs.tm_region < complex_tm_region then 'complex'
        else 'easy'
    end as difficulty,
    rmsd_segment is null and pairs.tm_region > thresholds.tm_region as is_indistinct
from pairs
inner join stored.thresholds using (target)
