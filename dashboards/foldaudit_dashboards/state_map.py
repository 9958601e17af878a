"""A target's main chart: the distance to one state against the distance to another."""

from typing import Any

import altair as alt
import numpy as np
import polars as pl

from foldaudit_dashboards import style
from foldaudit_dashboards.style import GREY, INK, PALE, Palette, Variants

_SHAPES = {
    "Model": "circle",
    "PDB chain": "triangle-up",
    "Cluster centre": "square",
    "Reference": "diamond",
}
_SIZES = {"Model": 34, "PDB chain": 64, "Cluster centre": 130, "Reference": 190}
_OUTLINE = "datum.source == 'Model' ? 0 : 0.8"
_YES, _NO = "#882255", "#ddcc77"


def state_map(rows: pl.DataFrame, palette: Palette) -> Variants:
    first = rows.row(0, named=True)
    extent = 1 if first["is_more_nearer"] else rows["x", "y"].to_numpy().max()
    borders = _circles(rows) if first["spacing"] is not None else _corner(first, extent)
    extent = float(np.ceil(max(extent, borders["x", "y"].to_numpy().max())))
    scale = alt.Scale(domain=[0, extent], nice=False)
    x = alt.X("x:Q", title=f"{first['axis_label']} to {first['state_x']}", scale=scale)
    y = alt.Y("y:Q", title=f"{first['axis_label']} to {first['state_y']}", scale=scale)
    outline = alt.Chart(borders).mark_line(color=INK, strokeWidth=1, strokeDash=[4, 3], clip=True)
    outline = outline.encode(x, y, detail="line:N", order="step:Q")

    shown = rows.select(
        "source", "name", "method", "state", "x", "y", "plddt", "binding", "training"
    )
    sources = [source for source in _SHAPES if source in set(rows["source"])]
    sizes = alt.Scale(domain=sources, range=[_SIZES[source] for source in sources])
    shapes = alt.Scale(domain=sources, range=[_SHAPES[source] for source in sources])
    legend = alt.Legend(columns=2, symbolFillColor=GREY, symbolStrokeWidth=0)
    points = alt.Chart(shown).mark_point(
        filled=True, opacity=0.85, stroke=INK, strokeWidth=alt.ExprRef(expr=_OUTLINE)
    )
    points = points.encode(
        x,
        y,
        alt.Shape("source:N", title=None, scale=shapes, legend=legend),
        alt.Size("source:O", title=None, scale=sizes, legend=legend),
        tooltip=style.tooltips(shown, "source", "name", "method", "state", "x", "y", "plddt"),
    )
    ramp = alt.Scale(scheme="viridis", domain=[40, 100], clamp=True)
    colourings = {
        "State": ("state", style.by_state(rows, palette)),
        "pLDDT": (
            "plddt",
            alt.Color("plddt:Q", title="Mean pLDDT", scale=ramp).legend(gradientLength=120),
        ),
        "Ligand": (
            "binding",
            style.colour("binding", "PDB chain", {"bound": _YES, "unbound": _NO}),
        ),
        "Cut-off": (
            "training",
            style.colour(
                "training", f"In the training set of {first['weights']}", {"yes": _YES, "no": _NO}
            ),
        ),
    }
    variants: Variants = {}
    for label, (field, colouring) in colourings.items():
        if rows[field].is_not_null().any():
            layers = [points.transform_filter(f"isValid(datum.{field})").encode(colouring), outline]
            if rows[field].has_nulls():
                blank = points.transform_filter(f"!isValid(datum.{field})")
                layers.insert(0, blank.encode(alt.ColorValue(PALE)))
            variants[label] = alt.layer(*layers, height=400, usermeta={"isSquare": True})
    return variants


def _corner(rule: dict[str, Any], extent: float) -> pl.DataFrame:
    """Return the borders of a rule that tests the plotted score itself."""
    if rule["threshold"] is None:
        return _lines([[(0, 0)]])
    threshold, end = rule["threshold"], np.ceil(extent)
    nearest, farthest = (end, 0) if rule["is_more_nearer"] else (0, end)
    corner = (threshold, threshold)
    sides = [(farthest, threshold), corner, (threshold, farthest)]
    return _lines([sides, [corner, (nearest, nearest)]])


def _circles(rows: pl.DataFrame) -> pl.DataFrame:
    """With two states these circles are the rule's borders; with more, their outer bounds."""
    references = rows.filter(source="Reference")
    centres = references.filter(pl.col("state").is_in([rows["state_x"][0], rows["state_y"][0]]))
    points = centres["x", "y"].to_numpy()
    radius = rows["threshold"][0] * rows["spacing"][0]
    angles = np.linspace(0, 2 * np.pi, 73)
    circle = radius * np.column_stack([np.cos(angles), np.sin(angles)])
    return _lines([(point + circle).round(3).tolist() for point in points])


def _lines(lines: list[list[tuple[float, float]]]) -> pl.DataFrame:
    points = [
        (float(x), float(y), line, step)
        for line, own in enumerate(lines)
        for step, (x, y) in enumerate(own)
    ]
    return pl.DataFrame(points, ["x", "y", "line", "step"], orient="row")
