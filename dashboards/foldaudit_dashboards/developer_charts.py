"""Charts for those who build predictors. Each takes the rows of the query of its name."""

import altair as alt
import polars as pl

from foldaudit_dashboards import style
from foldaudit_dashboards.style import GREY, Palette, Variants, share, tooltips

_LOGARITHMIC_FROM = 30  # largest value over smallest
_MOST_TICKS = 10


def coverage(rows: pl.DataFrame, palette: Palette) -> Variants:
    variants: Variants = {}
    for key, own in rows.group_by("benchmark", "subset", "is_filtered", maintain_order=True):
        benchmark, subset, is_filtered = key
        words = (benchmark, None if subset == "all" else subset, not is_filtered and "no filter")
        variants[", ".join(str(word) for word in words if word)] = _coverage(
            own, palette, str(subset)
        )
    return variants


def _coverage(rows: pl.DataFrame, palette: Palette, subset: str) -> style.Chart:
    title = {
        "folded": "A hit keeps more than this share of the contacts",
        "unfolded": "A hit keeps less than this share of the contacts",
    }.get(subset, "A hit lies within this distance (Å)")
    n_cases = pl.col("n_targets") + pl.col("n_missing_targets")
    label = pl.format("{} ({} of {} targets)", "method", "n_targets", n_cases)
    labelled = rows.select("method", "threshold", "hit_chance", label=label)
    lines = (
        alt.Chart(labelled)
        .mark_line()
        .encode(
            alt.X("threshold:Q", title=title),
            alt.Y(**share("hit_chance", "Coverage")),
            style.by_method(labelled, palette, "label").legend(style.LONG_LABELS),
            tooltip=tooltips(labelled, "label", "threshold", "hit_chance"),
        )
    )
    border = (
        alt.Chart(rows.select("hit_threshold").head(1))
        .mark_rule(color=GREY, strokeDash=[4, 4])
        .encode(alt.X("hit_threshold:Q", title=title))
    )
    return alt.layer(lines, border, height=240)


def parameter_curves(rows: pl.DataFrame, palette: Palette) -> Variants:
    groups = rows.partition_by("parameter", as_dict=True)
    return {str(name): _parameter_curve(own, palette, str(name)) for (name,), own in groups.items()}


def _parameter_curve(rows: pl.DataFrame, palette: Palette, parameter: str) -> style.Chart:
    values, title = (
        rows["numeric_value"].unique().sort().to_list(),
        "Targets with every state found",
    )
    is_logarithmic = values[0] > 0 and values[-1] >= _LOGARITHMIC_FROM * values[0]
    base = alt.Chart(rows).encode(
        alt.X("numeric_value:Q", title=parameter)
        .scale(type="log" if is_logarithmic else "linear", nice=False, zero=False, padding=12)
        .axis(values=values if len(values) <= _MOST_TICKS else alt.Undefined, format=",.10~g"),
        style.by_method(rows, palette, "label").legend(style.LONG_LABELS),
        tooltip=tooltips(rows, "method", "numeric_value", "n_successes", "n_targets"),
    )
    intervals = base.mark_rule(opacity=0.35, strokeWidth=2).encode(
        alt.Y(**share("ci_low", title)), alt.Y2("ci_high:Q")
    )
    line = base.mark_line(point=True).encode(alt.Y("success_rate:Q", title=title))
    return alt.layer(intervals, line, height=240)
