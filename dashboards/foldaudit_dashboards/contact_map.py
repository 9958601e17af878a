"""The chart of `foldaudit.contacts.compare_contacts`."""

import altair as alt
import polars as pl

from foldaudit_dashboards import style
from foldaudit_dashboards.style import GREY, INK, STATE_COLOURS, Chart

_COMMON, _UNIQUE, _BETWEEN = (
    "Within a chain, in both",
    "Within a chain, in this one only",
    "Between chains",
)


def contact_map(contacts: pl.DataFrame, first: str = "first", second: str = "second") -> Chart:
    """Draw the first structure above the diagonal and the second below; ring coevolved pairs."""
    halves = []
    for own, other, x, y in (
        ("first", "second", "residue_a", "residue_b"),
        ("second", "first", "residue_b", "residue_a"),
    ):
        within = (
            pl.when(pl.col(f"is_within_{other}")).then(pl.lit(_COMMON)).otherwise(pl.lit(_UNIQUE))
        )
        kind = (
            pl.when(f"is_between_{own}")
            .then(pl.lit(_BETWEEN))
            .when(f"is_within_{own}")
            .then(within)
        )
        halves.append(contacts.select("is_coevolved", x=x, y=y, kind=kind))
    rows = pl.concat(halves)
    low, high = rows["x"].to_numpy().min(initial=1) - 1, rows["x"].to_numpy().max(initial=1) + 1
    scale = alt.Scale(domain=[int(low), int(high)], nice=False)
    axes = (
        alt.X("x:Q", title=f"Residue (below the diagonal: {second})", scale=scale),
        alt.Y("y:Q", title=f"Residue (above the diagonal: {first})", scale=scale),
    )
    size = max((400 / (high - low)) ** 2, 4)
    colours = {_COMMON: GREY, _UNIQUE: STATE_COLOURS[0], _BETWEEN: STATE_COLOURS[1]}
    squares = alt.Chart(rows.drop_nulls("kind")).mark_square(size=size, opacity=1)
    squares = squares.encode(
        *axes, style.colour("kind", None, colours), tooltip=["x:Q", "y:Q", "kind:N"]
    )
    rings = (
        alt.Chart(rows.filter("is_coevolved"))
        .mark_point(size=2 * size, color=INK, strokeWidth=1)
        .encode(*axes)
    )
    layers = squares, rings, style.diagonal(float(low), float(high), "x", "y")
    return alt.layer(*layers, width=400, height=400).configure(**style.CONFIG)
