-- One row per chain of a target whose states are a site's: is the protein around that folded?
select
    target,
    structure_id,
    chain,
    max(measured.contacts_kept) as contacts_kept,
    max(measured.contacts_kept) >= any_value(thresholds.contacts_kept) as is_folded
from measured_surroundings as measured
semi join stored.measured_chains using (target, structure_id, chain)
inner join stored.thresholds using (target)
group by target, structure_id, chain
order by target, structure_id, chain
