"""The Dagster assets, checks and resources. Wiring only: the work is in `foldaudit`."""
