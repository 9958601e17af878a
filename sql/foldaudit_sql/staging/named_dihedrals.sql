-- One row per target, chain and named dihedral.
select * exclude (spec_label, unscored_reason), spec_label as dihedral_name
from measured_dihedrals
semi join stored.measured_chains using (target, structure_id, chain)
order by target, structure_id, chain, dihedral_name
