"""Which models were given one of their target's own states as a template."""

import polars as pl

from foldaudit._base.wording import safe_file_name
from foldaudit.lake import tables
from foldaudit.lake.store import Lake
from foldaudit.structures.formats import bare_name


def match_templates(lake: Lake, models: pl.DataFrame, model_chains: pl.DataFrame) -> pl.DataFrame:
    """Return the rows of `model_templates`.

    The parameter `template` may be, in any case, the state's name, its folder's name from
    `foldaudit sample`, its structure, or the name of its structure's file.
    """
    states = lake.read(tables.REFERENCE_STATES, ["target", "state", "structure", "path"])
    names = pl.DataFrame(
        [
            (target, state, name.lower())
            for target, state, structure, path in states.drop_nulls("structure").rows()
            for name in (state, safe_file_name(state), structure, bare_name(path or structure))
        ],
        schema=dict.fromkeys(("target", "template_state", "template"), pl.String),
        orient="row",
    )
    templated = models.select(*tables.MODELS.key, pl.col("template").str.to_lowercase())
    return (
        model_chains.join(templated.drop_nulls(), on=tables.MODELS.key)
        .join(names, on=["target", "template"])
        .select(tables.MODEL_TEMPLATES.columns)
        .unique()
        .sort(pl.all())
    )
