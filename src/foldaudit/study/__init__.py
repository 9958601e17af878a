"""The study file: what to audit."""
