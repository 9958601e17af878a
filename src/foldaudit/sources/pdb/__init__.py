"""PDB entries, from folders or from RCSB."""
