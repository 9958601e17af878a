"""A target's maps: its chains by distance to two states, and by shape alone.

The page links them to its list and 3D view through the parameters `picked` and `method`.
"""

from typing import Any

import altair as alt
import numpy as np
import polars as pl

from foldaudit_dashboards import style
from foldaudit_dashboards.style import INK, Palette, Variants

_SHAPES: dict[str, object] = {
    "Model": "circle",
    "PDB chain": "triangle-up",
    "Cluster centre": "square",
    "Reference": "diamond",
}
_SIZES: dict[str, object] = {"Model": 34, "PDB chain": 64, "Cluster centre": 90, "Reference": 190}
_FEW, _SIZE_OF_FEW = 50, 70
_IS_OF_METHOD = "(!method || datum.source != 'Model' || datum.method === method)"
_YES, _NO, _BLANK = "#882255", "#ddcc77", "#cbd2d9"
_MOST_COLOURED = 8  # conformations

# Plain Vega-Lite. Altair copies a layer's objects many times over, and each target has seven maps.
Layer = dict[str, Any]
_POINT = {
    "type": "point",
    "filled": True,
    "opacity": 0.85,
    "stroke": INK,
    "strokeWidth": {"expr": "datum.mark == 'Model' ? 0 : 0.8"},
    "cursor": "pointer",
}
_RING: Layer = {
    "mark": {"type": "point", "size": 420, "color": INK, "strokeWidth": 2, "aria": False},
    "transform": [{"filter": "datum.place === picked"}],
}
_OUTLINE: Layer = {
    "mark": {"type": "line", "color": INK, "strokeWidth": 1, "strokeDash": [4, 3], "clip": True},
    "encoding": {"detail": {"field": "line"}, "order": {"field": "step", "type": "quantitative"}},
}


def state_map(rows: pl.DataFrame, palette: Palette) -> Variants:
    if (drawn := rows.drop_nulls(["x", "y", "state"])).is_empty():
        return {}
    first = drawn.row(0, named=True)
    extent = 1 if first["is_more_nearer"] else drawn["x", "y"].to_numpy().max()
    borders = _circles(drawn) if first["spacing"] is not None else _corner(first, extent)
    extent = float(np.ceil(max(extent, borders["x", "y"].to_numpy().max())))
    scale = alt.Scale(domain=[0, extent], nice=False)
    x = alt.X("x:Q", title=f"{first['axis_label']} to {first['state_x']}", scale=scale).axis(
        tickCount=8
    )
    y = alt.Y("y:Q", title=f"{first['axis_label']} to {first['state_y']}", scale=scale)
    outline = _OUTLINE | {"data": borders}
    in_training = f"In the training set of {first['weights']}"
    colourings = {
        "State": ("state", style.by_state(drawn, palette)),
        "pLDDT": ("plddt", _by_plddt()),
        "Ligand": (
            "binding",
            style.colour("binding", "PDB chain", {"bound": _YES, "unbound": _NO}),
        ),
        "Cut-off": ("training", style.colour("training", in_training, {"yes": _YES, "no": _NO})),
    }
    placed = _placed(rows, x, y, {"filter": "isValid(datum.state)"})
    return _variants(placed, drawn, colourings, outline)


def landscape(rows: pl.DataFrame, palette: Palette) -> Variants:
    if len(drawn := rows.drop_nulls("landscape_x")) < 3:
        return {}
    # One scale for both axes, so that distances on the map mean the same in any direction.
    ends = [drawn[name].to_numpy() for name in ("landscape_x", "landscape_y")]
    # With one confident chain there are no axes, and unlike chains would share a point.
    if not (spread := max(np.ptp(each) for each in ends)):
        return {}
    reach = max(spread * 0.55, 1)
    x, y = (
        channel(f"landscape_{name}:Q", title=f"{title} (Å)").scale(
            domain=[middle - reach, middle + reach], nice=False
        )
        for channel, name, title, middle in zip(
            (alt.X, alt.Y),
            "xy",
            ("Largest change of shape", "Second largest"),
            (float(each.min() + each.max()) / 2 for each in ends),
            strict=True,
        )
    )
    largest = drawn["conformation"].drop_nulls().unique().sort().head(_MOST_COLOURED)
    colours = {number: style.conformation_colour(number) for number in largest}
    scale = alt.Scale(domain=list(colours), range=list(colours.values()))
    legend = alt.Legend(columns=_MOST_COLOURED)
    colourings = {
        "Conformation": (
            "coloured",
            alt.Color("coloured:N", title="Conformation", scale=scale, legend=legend),
        ),
        "State": ("state", style.by_state(drawn, palette)),
        "pLDDT": ("plddt", _by_plddt()),
        "Method": ("method", style.by_method(drawn, palette)),
    }
    if drawn["method"].drop_nulls().n_unique() < 2:
        del colourings["Method"]
    last = max(colours, default=0)
    coloured = {"calculate": f"datum.conformation <= {last} ? datum.conformation : null"}
    placed = _placed(rows, x, y, coloured | {"as": "coloured"})
    is_coloured = pl.col("conformation") <= last
    return _variants(
        placed, drawn.with_columns(coloured=pl.when(is_coloured).then("conformation")), colourings
    )


def _by_plddt() -> alt.Color:
    ramp = alt.Scale(scheme="viridis", domain=[40, 100], clamp=True)
    return alt.Color("plddt:Q", title="Mean pLDDT", scale=ramp).legend(gradientLength=120)


def _placed(rows: pl.DataFrame, x: Any, y: Any, transform: Layer) -> Layer:
    """Return what a map's layers share."""
    return {
        "data": rows,
        "transform": [transform],
        "encoding": {"x": x.to_dict(validate=False), "y": y.to_dict(validate=False)},
        "params": [alt.param(name, value=None).param for name in ("picked", "method")],
        "height": 400,
        "usermeta": {"isSquare": True},
    }


def _variants(
    placed: Layer,
    drawn: pl.DataFrame,
    colourings: dict[str, tuple[str, alt.Color]],
    *above: Layer,
) -> Variants:
    """Colour the points in each way that some chain has a value for. The others are pale."""
    marks = [mark for mark in _SHAPES if mark in set(drawn["mark"])]
    sizes = _SIZES | ({"Model": _SIZE_OF_FEW} if len(drawn) <= _FEW else {})
    by_mark = {
        channel: {
            "field": "mark",
            "type": "nominal" if channel == "shape" else "ordinal",
            "title": None,
            "scale": {"type": "ordinal", "domain": marks, "range": [looks[m] for m in marks]},
            "legend": {"columns": 4, "symbolStrokeWidth": 0.5},
        }
        for channel, looks in (("shape", _SHAPES), ("size", sizes))
    }
    tooltips = style.tooltips(drawn, "name", "method", "state", "conformation", "scores", "plddt")
    encoding = by_mark | {"tooltip": [each.to_dict(validate=False) for each in tooltips]}

    def points(condition: str, colour: object) -> Layer:
        shown = [{"filter": f"{condition} && {_IS_OF_METHOD}"}]
        return {"mark": _POINT, "transform": shown, "encoding": encoding | {"color": colour}}

    variants: Variants = {}
    for label, (field, colouring) in colourings.items():
        if drawn[field].is_not_null().any():
            layers = [
                points(f"!isValid(datum.{field})", {"value": _BLANK}),
                points(f"isValid(datum.{field})", colouring.to_dict(validate=False)),
                *above,
                _RING,
            ]
            variants[label] = alt.LayerChart(layer=list(map(_as_chart, layers)), **placed)
    return variants


def _as_chart(layer: Layer) -> alt.Chart:
    encoded: Layer = layer | {"encoding": alt.FacetedEncoding(**layer.get("encoding", {}))}
    return alt.Chart(**encoded)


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
