"""Which chains of each target are grouped."""

from contextlib import closing

import polars as pl
import pyarrow.dataset as ds

from foldaudit.lake import tables
from foldaudit.lake.store import Lake
from foldaudit.metrics.metric import Scope
from foldaudit.metrics.registry import columns_in
from foldaudit.study.loading import Study
from foldaudit.warehouse.connection import open_in_memory
from foldaudit.warehouse.generated import threshold_rows
from foldaudit_sql import queries_behind

CHAIN = list(tables.CONFORMATION_CHAINS.key)

_IMPOSSIBLE = """
    select target, structure_id, chain from measured inner join thresholds using (target)
    where internal.why_impossible(measured, thresholds) is not null
"""


def chains_to_group(study: Study, lake: Lake) -> pl.DataFrame:
    """Return a row per target and distinct chain, with `is_model`, in the order of the key."""
    models = lake.read(tables.MODELS, tables.MODELS.key, ~ds.field("is_snapshot"))
    predicted = (
        lake.read(tables.MODEL_CHAINS, [*models.columns, *CHAIN])
        .join(models, on=models.columns, how="semi")
        .join(_impossible_chains(study, lake), on=CHAIN, how="anti")
        .select(*CHAIN, is_model=True)
    )
    entries = current_pdb_chains(lake).select(*CHAIN, is_model=False)
    return pl.concat([predicted, entries]).unique(CHAIN, keep="first").sort(CHAIN)


def current_pdb_chains(lake: Lake) -> pl.DataFrame:
    return lake.read(tables.ENSEMBLE_CHAINS).filter(pl.col("is_obsolete").ne_missing(True))


def _impossible_chains(study: Study, lake: Lake) -> pl.DataFrame:
    """Those that the warehouse will leave unscored must not start a conformation."""
    specs = lake.read(tables.MEASUREMENT_SPECS).filter(scope=Scope.MODELS.value)
    is_geometry = ds.field("spec_id").isin(specs["spec_id"].to_arrow())
    columns = [*tables.MEASUREMENTS.key, *columns_in(Scope.MODELS), "unscored_reason"]
    geometry = lake.read(tables.MEASUREMENTS, columns, is_geometry)
    with closing(open_in_memory()) as connection:
        connection.register("measured", geometry.join(specs["target", "spec_id"], on="spec_id"))
        connection.register("thresholds", threshold_rows(study.target_rules))
        (rule,) = queries_behind("internal.why_impossible")
        connection.execute(f"create schema internal; {rule.sql}")
        return connection.sql(_IMPOSSIBLE).pl()
