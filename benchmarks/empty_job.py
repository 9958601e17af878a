"""What no run can do without: the libraries, and a Dagster job whose assets do nothing."""

import sys

import altair  # noqa: F401
import dagster as dg
import duckdb  # noqa: F401
import polars  # noqa: F401
import pyarrow.dataset  # noqa: F401

if __name__ == "__main__":
    home, n_assets = sys.argv[1:]
    assets = [
        dg.asset(name=f"step_{n}")(lambda: dg.MaterializeResult()) for n in range(int(n_assets))
    ]
    quiet = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
    with dg.DagsterInstance.local_temp(home) as instance:
        dg.materialize(assets, instance=instance, run_config=quiet)
