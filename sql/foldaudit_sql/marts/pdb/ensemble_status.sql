-- One row per target, if the study has a PDB source: the size of its ensemble, and how far to
-- trust it. The counts include obsolete entries.
select
    target,
    count(chain) as n_chains,
    count(distinct pdb_id) as n_entries,
    count(unscored_reason) as n_unscored,
    is_complete,
    stale_reason
from stored.ensembles
left join pdb_states using (target)
group by target, is_complete, stale_reason
