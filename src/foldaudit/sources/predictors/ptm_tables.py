"""pTM from a user's table, for models whose own files have none."""

from pathlib import Path

import polars as pl

from foldaudit._base.errors import UserError
from foldaudit.sources.predictors.naming import name_model
from foldaudit.study.loading import Study
from foldaudit.study.user_tables import read_user_table


def with_listed_ptms(study: Study, models: pl.DataFrame) -> pl.DataFrame:
    """Fill `ptm` from each entry's `ptm_table`."""
    for number, entry in enumerate(study.settings.predictions):
        if entry.ptm_table and len(own := models.filter(pl.col("entry") == number)):
            file = study.resolve(entry.ptm_table)
            listed = _read(file)
            names = {
                path: (name_model(path).stem, path.rpartition("/")[2], template, job)
                for path, template, job in own["path", "template", "job"].rows()
            }
            found = {
                p: next((listed[n] for n in each if n in listed), None) for p, each in names.items()
            }
            if all(ptm is None for ptm in found.values()):
                raise UserError(f"{file}: its first column names no model's file, template or job")
            ptm = pl.col("path").replace_strict(found, default=None, return_dtype=pl.Float64)
            models = models.with_columns(
                ptm=pl.coalesce("ptm", pl.when(pl.col("entry") == number).then(ptm))
            )
    return models


def _read(file: Path) -> dict[str, float]:
    table = pl.DataFrame(read_user_table([file])).rename(str.lower)
    if "ptm" not in table.columns[1:] or not table["ptm"].dtype.is_numeric():
        raise UserError(
            f"{file}: it needs names in its first column, and numbers in a column `ptm`"
        )
    rows = table.select(pl.first().cast(pl.String).alias("name"), "ptm").drop_nulls().unique()
    if not rows["ptm"].is_between(0, 1).all() or rows["name"].is_duplicated().any():
        raise UserError(f"{file}: give each name one pTM, between 0 and 1")
    return dict(rows.rows())
