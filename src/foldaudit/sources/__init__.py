"""Finding and reading outside files: predictions, PDB entries, references and training lists."""
