"""What all charts share: colours, sizes and axes."""

from collections import Counter, defaultdict
from itertools import cycle
from typing import Any, NamedTuple, TypeAlias

import altair as alt
import polars as pl

from foldaudit.warehouse.connection import Connection
from foldaudit_dashboards.labels import LABELS

Chart: TypeAlias = alt.Chart | alt.LayerChart | alt.FacetChart
Variants: TypeAlias = dict[str, Chart]  # by the label of the button that shows each


class Palette(NamedTuple):
    """The study's colours. With more methods than colours, each chart gives out its own."""

    states: dict[str, str]
    methods: dict[str, str]


INK, GREY, PALE = "#1f2933", "#9aa5b1", "#e4e7eb"
# Okabe and Ito's colours, then Tol's muted ones: both are safe for colour-blind readers.
STATE_COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#56b4e9", "#e69f00"),
    *("#332288", "#999933", "#882255", "#44aa99", "#ddcc77", "#000000"),
)
_METHOD_COLOURS = (
    "#332288",
    "#aa4499",
    "#117733",
    "#999933",
    "#882255",
    "#44aa99",
    "#88ccee",
    "#cc6677",
)
_ROW_HEIGHT, _LINE_HEIGHT = 24, 12
_LINE_CHARACTERS = 22
# A long name takes several lines, since cut short it may equal another. The page's script does
# the same for legends.
_IN_LINES = (
    f"split(trim(replace(datum.label, regexp('(.{{1,{_LINE_CHARACTERS}}}(?:[ _/-]|$)|"
    f".{{{_LINE_CHARACTERS}}})', 'g'), '$1\\n')), '\\n')"
)
LONG_LABELS = alt.Legend(columns=1, labelLimit=330, symbolOpacity=1)
# For counts. Over a range of one or two, `tickMinStep` still lets halves through.
WHOLE_NUMBERS = "datum.value % 1 ? '' : format(datum.value, ',d')"

CONFIG: dict[str, Any] = {
    "font": "Helvetica, Arial, sans-serif",
    "view": {"stroke": None},
    "axis": {
        "labelFontSize": 11,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "gridColor": PALE,
        "labelLimit": 0,
    },
    "axisYDiscrete": {"labelExpr": _IN_LINES, "labelLineHeight": _LINE_HEIGHT},
    "legend": {
        "orient": "top",
        "labelFontSize": 11,
        "titleFontSize": 11,
        "columns": 3,
        "titleLimit": 330,
        "labelLimit": 0,
    },
}


def study_palette(connection: Connection) -> Palette:
    query = "select distinct method from internal.tallies where method is not null order by method"
    methods = [method for (method,) in connection.sql(query).fetchall()]
    have_own = methods if len(methods) <= len(_METHOD_COLOURS) else []
    return Palette(_state_colours(connection), dict(zip(have_own, _METHOD_COLOURS, strict=False)))


def _state_colours(connection: Connection) -> dict[str, str]:
    """Give each state's name one colour. Names share one only if no target has both."""
    rows = connection.sql("select target, state from target_states order by target, state_number")
    by_target = defaultdict(list)
    for target, state in rows.fetchall():
        by_target[target].append(state)
    palette: dict[str, str] = {}
    states = dict.fromkeys(name for names in by_target.values() for name in names)
    # With more names than colours, a colour tells a target's first state from its second.
    is_by_name = len(states) <= len(STATE_COLOURS)
    for state in states:
        beside = {
            palette.get(name) for names in by_target.values() if state in names for name in names
        }
        uses = Counter(palette.values() if is_by_name else ())
        palette[state] = min(STATE_COLOURS, key=lambda colour: (colour in beside, uses[colour]))
    return palette | {"other": GREY}


def conformation_colour(number: int) -> str:
    return _METHOD_COLOURS[(number - 1) % len(_METHOD_COLOURS)]


def by_state(rows: pl.DataFrame, palette: Palette, field: str = "state") -> alt.Color:
    present = set(rows[field])
    return colour(
        field, "State", {state: each for state, each in palette.states.items() if state in present}
    )


def by_method(rows: pl.DataFrame, palette: Palette, field: str = "method") -> alt.Color:
    """`field` may be a longer label of the method, or one that several methods share."""
    named = rows.select(name=field, method="method").drop_nulls().sort("name", "method")
    methods = dict(named.unique("name", keep="first", maintain_order=True).rows())
    colours = (
        [palette.methods[method] for method in methods.values()]
        if set(methods.values()) <= palette.methods.keys()
        else cycle(_METHOD_COLOURS)
    )
    return colour(field, "Method", dict(zip(methods, colours, strict=False)))


def colour(field: str, title: str | None, colours: dict[str, str]) -> alt.Color:
    scale = alt.Scale(domain=list(colours), range=list(colours.values()))
    return alt.Color(f"{field}:N", title=title, scale=scale)


def share(field: str, title: str) -> dict[str, Any]:
    """Return the arguments of an axis from 0 to 100%, for alt.X or alt.Y."""
    axis = alt.Axis(format="%", tickCount=5)
    return {
        "shorthand": f"{field}:Q",
        "title": title,
        "scale": alt.Scale(domain=[0, 1]),
        "axis": axis,
    }


def row_axis(field: str, rows: pl.DataFrame) -> alt.Y:
    """Return an axis of names, in the order of the rows."""
    return alt.Y(f"{field}:N", title=None, sort=rows[field].unique(maintain_order=True).to_list())


def tall_enough(rows: pl.DataFrame, field: str, each: int = _ROW_HEIGHT) -> int:
    longest = max(map(len, rows[field].cast(pl.String).drop_nulls()), default=0)
    n_lines = 1 if longest <= _LINE_CHARACTERS else 2 + longest // _LINE_CHARACTERS
    return max(each, n_lines * _LINE_HEIGHT) * max(rows[field].n_unique(), 2)


def tooltips(rows: pl.DataFrame, *fields: str) -> list[alt.Tooltip]:
    return [
        alt.Tooltip(
            f"{field}:Q", title=LABELS[field], format=",.3~g" if field == "p_value" else ",.3~f"
        )
        if rows[field].dtype.is_numeric()
        else alt.Tooltip(f"{field}:N", title=LABELS[field])
        for field in fields
    ]


def stacked_shares(
    rows: pl.DataFrame,
    palette: Palette,
    label: str,
    field: str,
    title: str,
    label_title: str | None = None,
) -> Chart:
    """Draw a bar for each label, divided among the states."""
    places = {state: index for index, state in enumerate(palette.states)}
    placed = rows.with_columns(place=pl.col("state").replace_strict(places, default=len(places)))
    return (
        alt.Chart(placed, height=tall_enough(rows, label))
        .mark_bar(stroke="white", strokeWidth=0.5, clip=True)
        .encode(
            alt.X(**share(field, title)),
            row_axis(label, rows).title(label_title),
            by_state(rows, palette),
            order="place:Q",
            tooltip=tooltips(rows, label, "state", field, "n_models"),
        )
    )


def diagonal(low: float, high: float, x: str, y: str) -> alt.Chart:
    ends = pl.DataFrame({x: [low, high], y: [low, high]})
    return (
        alt.Chart(ends)
        .mark_line(color=GREY, strokeDash=[4, 4], strokeWidth=1)
        .encode(x=f"{x}:Q", y=f"{y}:Q")
    )
