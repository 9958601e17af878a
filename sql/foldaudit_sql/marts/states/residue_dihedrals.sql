-- One row per named dihedral of a target and chain, of a model or of a PDB entry.
select target, dihedral_name, method, model_id, pdb_id, chain, state, dihedral
from stored.named_dihedrals
inner join internal.named_chains using (target, structure_id, chain)
