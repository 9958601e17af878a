"""What a refresh changed in the ensembles."""

from datetime import UTC, datetime

import polars as pl

from foldaudit.lake.tables import ENSEMBLE_CHAINS, ENSEMBLE_LOG


def log_changes(before: pl.DataFrame, after: pl.DataFrame) -> pl.DataFrame:
    """Return rows for `ensemble_log`, given `ensemble_chains` as it was and as it will be."""
    compared = [*ENSEMBLE_CHAINS.key, "structure_id", "revised", "is_obsolete"]
    both = after.select(compared).join(
        before.select(compared), on=ENSEMBLE_CHAINS.key, how="full", coalesce=True, suffix="_before"
    )
    is_revised = (pl.col("structure_id") != pl.col("structure_id_before")) | pl.col(
        "revised"
    ).ne_missing(pl.col("revised_before"))
    conditions = {
        "added": pl.col("structure_id_before").is_null(),
        "removed": pl.col("structure_id").is_null(),
        "obsoleted": pl.col("is_obsolete") & ~pl.col("is_obsolete_before"),
        "revised": is_revised | (pl.col("is_obsolete") != pl.col("is_obsolete_before")),
    }
    return (
        both.with_columns(
            change=pl.coalesce(
                pl.when(test).then(pl.lit(name)) for name, test in conditions.items()
            ),
            refreshed_at=pl.lit(datetime.now(UTC).replace(tzinfo=None).isoformat()),
        )
        .drop_nulls("change")
        .select(ENSEMBLE_LOG.columns)
        .sort(ENSEMBLE_LOG.key)
    )
