"""The published DuckDB file: building, checking and reading it."""
