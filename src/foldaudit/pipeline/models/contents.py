"""Telling that two readings are of the same coordinates, even through different readers."""

import polars as pl

# Either says that two readings were of the same bytes. Format 1 kept only the second.
_SAME_FILE = (["file_hash"], ["path", "files_stamp"])


def with_content(readings: pl.DataFrame) -> pl.DataFrame:
    """Add `content`: the `trace_id` that these coordinates had when they were first read.

    A newer reader may part chains differently, and so give an unchanged file another trace.
    """
    readings = readings.with_columns(content="trace_id")
    if readings["reader"].n_unique() < 2:
        return readings
    links = pl.concat(_read_differently(readings, key) for key in _SAME_FILE).unique()
    if links.is_empty():
        return readings
    # Imported here, since few lakes ever need it.
    from scipy.cluster.hierarchy import DisjointSet

    linked = pl.col("trace_id").is_in(pl.concat(links.get_columns()).implode())
    traces = readings.filter(linked)["trace_id"].unique(maintain_order=True).to_list()
    sets, eldest = DisjointSet(traces), dict[str, str]()
    for pair in links.iter_rows():
        sets.merge(*pair)
    first = {trace: eldest.setdefault(sets[trace], trace) for trace in traces}
    return readings.with_columns(pl.col("content").replace(first))


def _read_differently(readings: pl.DataFrame, key: list[str]) -> pl.DataFrame:
    """Return pairs of traces that two readers gave to one frame of one file."""
    reader, trace = pl.col("reader"), pl.col("trace_id")
    # A reader that finds more frames may number the known ones differently.
    is_renumbered = (pl.col("frame").n_unique() > 1) & (reader.n_unique() > 1)
    return (
        readings.select(*key, "frame", "reader", "trace_id")
        .drop_nulls()
        .filter(trace.n_unique().over(key) > 1)
        .filter(~is_renumbered.over(*key, "trace_id"))
        .with_columns(earlier=trace.first().over(*key, "frame"))
        .filter(trace != pl.col("earlier"), reader != reader.first().over(*key, "frame"))
        .select("trace_id", "earlier")
    )
