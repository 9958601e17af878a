"""The charts of how often states are found, by what the training set held of them."""

import altair as alt
import polars as pl

from foldaudit_dashboards import style
from foldaudit_dashboards.style import Palette, Variants, share, tooltips

_DISTANT_FIRST = ["unseen", "under 30%", "30 to 50%", "50 to 70%", "70 to 90%", "90% or more"]
_IN_TWO_LINES = r"split(replace(datum.label, / (?=\S+$)/, '|'), '|')"


def recall_by_identity(rows: pl.DataFrame, palette: Palette) -> Variants:
    title = "States found"
    base = alt.Chart(rows).encode(
        alt.X(
            "identity_bin:O",
            title="Identity of the closest training chain that shows the state",
            scale=alt.Scale(domain=_DISTANT_FIRST, padding=0),
            axis=alt.Axis(labelAngle=0, labelExpr=_IN_TWO_LINES, grid=True, tickBand="extent"),
        ),
        style.by_method(rows, palette),
        xOffset=alt.XOffset("method:N", scale=alt.Scale(paddingOuter=0.5)),
        tooltip=tooltips(rows, "method", "identity_bin", "n_found", "n_states"),
    )
    intervals = base.mark_rule(strokeWidth=1.5).encode(
        alt.Y(**share("ci_low", title)), alt.Y2("ci_high:Q")
    )
    points = base.mark_circle(size=70, opacity=1).encode(alt.Y("recall:Q", title=title))
    return {"": alt.layer(intervals, points, height=260)}
