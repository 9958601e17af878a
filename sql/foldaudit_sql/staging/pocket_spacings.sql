-- One row per target with a segment RMSD. A chain is a point whose coordinates are its RMSDs to
-- the references; this is the distance between the nearest two references' points.
with pairs as (
    select
        target,
        sqrt(sum(power(one.coordinate - another.coordinate, 2))) as apart
    from stored.reference_points as one
    inner join stored.reference_points as another using (target, reference_state)
    where one.state < another.state
    group by target, one.state, another.state
)

select
    target,
    min(apart) as spacing
from pairs
group by target
