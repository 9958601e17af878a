-- One row per file of a PDB source. 'indexed' is the status of one that is in no ensemble.
select
    origin,
    path,
    pdb_id,
    status,
    reason
from stored.pdb_files
