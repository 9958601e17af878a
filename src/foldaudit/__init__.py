"""A results warehouse that audits protein structure predictors."""

from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from foldaudit.structures.model import Structure


def connect(study: str | PathLike[str]) -> "DuckDBPyConnection":
    """Open the published warehouse of a study, read-only.

    Parameters
    ----------
    study
        A study file, its folder, or the folder of a lake.
    """
    # Imported here, so that worker processes and `--help` don't pay for DuckDB.
    from foldaudit.warehouse.connection import find_warehouse, open_warehouse

    return open_warehouse(find_warehouse(study))


def load_model(study: str | PathLike[str], model_id: str) -> "Structure":
    """Return a model's atoms from the lake, whether or not its file is still there."""
    from foldaudit.warehouse.export import stored_model

    return stored_model(study, model_id)
