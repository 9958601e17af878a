"""PDB ensembles: every experimental chain of a target, from folders or from RCSB."""
