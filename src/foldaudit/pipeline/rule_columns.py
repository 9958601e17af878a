"""Each target's own thresholds, for frames that have a column `target`."""

import polars as pl

from foldaudit.study.loading import Study


def rule_of_target(study: Study, key: str) -> pl.Expr:
    """Return a key of [rules], as it holds for each row's target."""
    values = {name: float(getattr(rules, key)) for name, rules in study.target_rules.items()}
    return pl.col("target").replace_strict(values, return_dtype=pl.Float64)
