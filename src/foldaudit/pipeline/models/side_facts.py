"""What side files said of a model, when they said different things at different times."""

from collections.abc import Callable, Sequence

import polars as pl

from foldaudit.sources.predictors.metadata import NO_PARAMS, merge_params, params_contradict

SIGHTING = ("path", "frame", "content")
# Equal coordinates were run apart if these differ.
CIRCUMSTANCES = ("network", "seed", "params")
DETAILS = ("sample", "rank", "ptm", "iptm", "ranking_score", "weights")
# A later job in a folder writes these over the earlier job's, in config.json and log.txt.
_SHARED_BY_A_FOLDER = ("params", "weights", "ptm", "iptm")


def without_later_jobs(readings: pl.DataFrame) -> pl.DataFrame:
    """Undo the changes that came with new models in the same folder: those are another job's.

    They are undone for every later reading of that content, so that a move changes nothing.
    """
    reread = readings.filter(pl.len().over(SIGHTING) > 1)
    if reread.is_empty():
        return readings
    additions = (
        readings.group_by("folder", "content")
        .agg(pl.col("search").min())
        .select("folder", "search", is_foreign=True)
        .unique()
    )
    reread = reread.join(additions, on=["folder", "search"], how="left", maintain_order="left")
    for name in _SHARED_BY_A_FOLDER:
        changes = reread.with_columns(before=_said(name).shift().forward_fill().over(SIGHTING))
        # From the first such change on, the side file is the other job's.
        foreign = contradictions(changes, name, "before").filter(
            pl.col("is_foreign").fill_null(False).cum_max().over("content")
        )
        for latest in foreign.sort("search", descending=True).partition_by("search"):
            is_since = pl.col("search") >= pl.col("changed_in")
            readings = _replace(readings, latest, name, "before", is_since)
    return readings


def latest_known(readings: pl.DataFrame) -> pl.DataFrame:
    """Return each sighting's last reading, with what earlier ones knew and it doesn't."""
    scalars = [name for name in (*CIRCUMSTANCES, *DETAILS) if name != "params"]
    latest = readings.with_columns(
        pl.col(scalars).forward_fill().over(SIGHTING),
        said=pl.col("params").implode().over(SIGHTING),
    ).unique(SIGHTING, keep="last")
    return _with_params(latest, lambda _, said: merge_params(*said))


def with_corrections(sightings: pl.DataFrame, readings: pl.DataFrame) -> pl.DataFrame:
    """Carry a correction over to the copies that it could not be made in: gone, or packed."""
    reread = readings.filter(pl.len().over(SIGHTING) > 1).with_columns(
        pl.col("search").max().over(SIGHTING)
    )
    if reread.is_empty():
        return sightings
    is_out_of_reach = pl.col("is_in_archive") | (pl.col("lost_in") <= pl.col("changed_in"))
    history = reread.join(sightings, on=SIGHTING, suffix="_now")
    for name in (*CIRCUMSTANCES, *DETAILS):
        corrections = history.filter(
            _said(name).is_not_null(), pl.col(name).ne_missing(pl.col(f"{name}_now"))
        )
        for changes in corrections.sort("search").partition_by("search"):
            sightings = _replace(sightings, changes, name, f"{name}_now", is_out_of_reach)
    return sightings


def completed(
    sightings: pl.DataFrame, names: Sequence[str], *groups: Sequence[str]
) -> pl.DataFrame:
    """Fill in what a sighting lacks from the first of its group that has it, group by group."""
    for group in groups:
        scalars = pl.col(name for name in names if name != "params")
        sightings = sightings.with_columns(
            scalars.fill_null(scalars.drop_nulls().first().over(group))
        )
        if "params" in names:
            said = pl.col("params").unique(maintain_order=True).implode().over(group)
            sightings = _with_params(sightings.with_columns(said=said), _completed_params)
    return sightings


def contradictions(rows: pl.DataFrame, name: str, other: str) -> pl.DataFrame:
    """Return the rows in which a side fact and another column both speak, and disagree."""
    rows = rows.filter(pl.col(name) != pl.col(other))
    if name != "params":
        return rows
    pairs = rows.select(name, other).unique()
    pairs = pairs.filter(pl.Series([params_contradict(*p) for p in pairs.rows()], dtype=pl.Boolean))
    return rows.join(pairs, on=pairs.columns, how="semi", maintain_order="left")


def _completed_params(own: str, said: list[str]) -> str:
    for other in said:
        own = own if params_contradict(own, other) else merge_params(other, own)
    return own


def _with_params(rows: pl.DataFrame, combine: Callable[[str, list[str]], str]) -> pl.DataFrame:
    """Combine `params` with the list `said`, once for each distinct case."""
    rows = rows.with_columns(pl.col("said").list.join("\n"))
    cases = rows.select("params", "said").unique()
    combined = [combine(own, said.split("\n")) for own, said in cases.rows()]
    cases = cases.with_columns(combined=pl.Series(combined, dtype=pl.String))
    rows = rows.join(cases, on=["params", "said"], maintain_order="left")
    return rows.with_columns(params="combined").drop("said", "combined")


def _replace(
    rows: pl.DataFrame, changes: pl.DataFrame, name: str, by: str, where: pl.Expr
) -> pl.DataFrame:
    """Give rows of the same content and value a change's column `by`, where the condition holds."""
    key = ["content", name]
    values = changes.select(*key, value=by, changed_in="search")
    values = values.sort(pl.all()).unique(key, keep="first")
    joined = rows.join(values, on=key, how="left", maintain_order="left")
    replaced = pl.when(pl.col("changed_in").is_not_null() & where).then("value").otherwise(name)
    return joined.with_columns(replaced.alias(name)).drop("value", "changed_in")


def _said(name: str) -> pl.Expr:
    """A side fact, or NULL where nothing gave it."""
    return pl.col(name).replace(NO_PARAMS, None) if name == "params" else pl.col(name)
