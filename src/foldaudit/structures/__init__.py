"""Atoms, chains and sequences, and the files they come in."""
