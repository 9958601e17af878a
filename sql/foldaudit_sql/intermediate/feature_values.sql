-- One row per target, chain and named distance or dihedral.
select target, structure_id, chain, distance_name as feature_name, distance as feature_value
from stored.named_distances
union all
select target, structure_id, chain, dihedral_name as feature_name, dihedral as feature_value
from stored.named_dihedrals
