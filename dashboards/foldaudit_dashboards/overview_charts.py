"""Charts of a whole study. Each takes the rows of the query of its name, and a palette."""

import altair as alt
import polars as pl

from foldaudit._base.wording import counted
from foldaudit_dashboards import style
from foldaudit_dashboards.style import GREY, INK, PALE, Palette, Variants, share, tooltips

_MEASURES = {"share_of_targets": "Targets with a hit", "share_of_models": "Models"}
_RANKINGS = {"plddt": "pLDDT", "ptm": "pTM"}
_BASES = {"training": "the training set", "pdb": "today's PDB"}
_STANDINGS = ["majority", "tied", "minority", "homolog", "unseen"]


def success(rows: pl.DataFrame, _: Palette) -> Variants:
    y = style.row_axis("method", rows)
    kinds = {
        "Unique to one method": "#1f2933",
        "Shared by methods": "#7b8794",
        "Only the methods together": "#cbd2d9",
        "With a state as template": "#f0d9a8",
    }
    bars = (
        alt.Chart(rows)
        .mark_bar(size=16)
        .encode(
            alt.X(**share("share", "Targets with every state found")),
            y,
            style.colour("kind", None, {k: v for k, v in kinds.items() if k in set(rows["kind"])}),
            order=alt.Order("kind:N", sort="descending"),
            tooltip=tooltips(
                rows, "method", "kind", "n_successes", "n_targets", "ci_low", "ci_high"
            ),
        )
    )
    whole = alt.Chart(rows.unique("method", maintain_order=True))
    interval = whole.mark_errorbar(color="#e69f00", ticks=True, thickness=1.5, size=7).encode(
        alt.X("ci_low:Q", title="Targets with every state found"),
        alt.X2("ci_high:Q"),
        y,
        tooltip=tooltips(rows, "method", "ci_low", "ci_high"),
    )
    counts = whole.mark_text(align="left", dx=6, color=INK).encode(alt.XDatum(1), y, text="count:N")
    return {"": alt.layer(bars, interval, counts, height=style.tall_enough(rows, "method", 28))}


def states_found(rows: pl.DataFrame, palette: Palette) -> Variants:
    axis = alt.Axis(orient="top", labelAngle=-35, labelAlign="left", domain=False, ticks=False)
    by_number = alt.Color("state_number:O", title="State, by its place in the target").scale(
        range=list(style.STATE_COLOURS)
    )
    chart = (
        alt.Chart(rows, height=style.tall_enough(rows, "target", 18))
        .mark_square(size=130, strokeWidth=1.2, opacity=1, cursor="pointer")
        .encode(
            alt.X("method:N", title=None, axis=axis, scale=alt.Scale(paddingInner=0.1)),
            style.row_axis("target", rows).axis(grid=True, domain=False, ticks=False),
            style.by_state(rows, palette) if _share_names(rows) else by_number,
            stroke=alt.value(INK),
            xOffset=alt.XOffset("state_number:O", scale=alt.Scale(paddingOuter=1)),
            fillOpacity=alt.FillOpacity(
                "is_found:O", scale=alt.Scale(domain=[False, True], range=[0, 1]), legend=None
            ),
            tooltip=tooltips(rows, "target", "method", "state", "n_models"),
        )
    )
    return {"": chart}


def _share_names(rows: pl.DataFrame) -> bool:
    """Where each state is named for its structure, as in BioEmu's sets, names group nothing."""
    return len(set(rows["state"]) - {"other"}) <= len(style.STATE_COLOURS)


def confidence(rows: pl.DataFrame, palette: Palette) -> Variants:
    if not _share_names(rows):
        return {}
    variants: Variants = {}
    for (method, ranking), own in rows.group_by("method", "ranked_by", maintain_order=True):
        for field, title in (
            _MEASURES.items() if own["top_k"].n_unique() > 1 or ranking == "plddt" else ()
        ):
            label = f"{method}: {title.lower()}, ranked by {_RANKINGS[str(ranking)]}"
            if field == "share_of_models":
                variants[label] = style.stacked_shares(own, palette, "selection", field, title)
            else:
                variants[label] = _hits(
                    own.filter(pl.col("state") != "other"), palette, field, title
                )
    return variants


def _hits(rows: pl.DataFrame, palette: Palette, field: str, title: str) -> alt.Chart:
    """One target can have a hit in each state, so these bars stand side by side."""
    height = style.tall_enough(rows, "selection", 10 + 8 * rows["state"].n_unique())
    return (
        alt.Chart(rows, height=height)
        .mark_bar()
        .encode(
            alt.X(**share(field, title)),
            style.row_axis("selection", rows),
            style.by_state(rows, palette),
            yOffset="state:N",
            tooltip=tooltips(rows, "selection", "state", "n_targets_hit", "n_targets"),
        )
    )


def false_positives(rows: pl.DataFrame, _: Palette) -> Variants:
    title = "Confident models in no known state"
    base = alt.Chart(rows).encode(style.row_axis("method", rows))
    points = base.mark_circle(size=60, color=INK, opacity=0.45, cursor="pointer").encode(
        alt.X(**share("false_positive_rate", title)),
        yOffset=alt.YOffset("jitter:Q", scale=alt.Scale(domain=[-1, 2])),
        tooltip=tooltips(
            rows, "target", "method", "n_false", "n_confident", "n_near_misses", "n_between"
        ),
    )
    means = base.mark_tick(color="#e69f00", thickness=3).encode(
        alt.X("mean(false_positive_rate):Q", title=title)
    )
    return {"": alt.layer(points, means, height=style.tall_enough(rows, "method", 40))}


def budget(rows: pl.DataFrame, palette: Palette) -> Variants:
    """Only methods that are compared on the same targets share a chart."""
    labelled = rows.with_columns(pl.col("compared_methods").list.join(", "))
    groups = labelled.partition_by("compared_methods", as_dict=True)
    return {
        str(label) if len(groups) > 1 else "": _budget(own, palette)
        for (label,), own in groups.items()
    }


def _budget(rows: pl.DataFrame, palette: Palette) -> alt.Chart:
    title = f"Expected success rate, on {counted(rows['n_targets'][0], 'target')}"
    ticks = rows["budget"].unique().sort().to_list()
    return (
        alt.Chart(rows, height=240)
        .mark_line(point=True)
        .encode(
            alt.X("budget:Q", title="Models per target")
            .scale(type="log", nice=False)
            .axis(values=ticks),
            alt.Y(**share("expected_success_rate", title)),
            style.by_method(rows, palette),
            tooltip=tooltips(rows, "method", "budget", "n_short_targets", "expected_success_rate"),
        )
    )


def mirroring(rows: pl.DataFrame, palette: Palette) -> Variants:
    variants: Variants = {}
    x, y = "basis_majority_share", "model_majority_share"
    for (basis,), own in rows.group_by("basis", maintain_order=True):
        source = _BASES[str(basis)]
        points = (
            alt.Chart(own)
            .mark_point(size=70, filled=True, opacity=0.8, cursor="pointer")
            .encode(
                alt.X(**share(x, f"Share of the commonest state in {source}")),
                alt.Y(**share(y, "Share of that state in the models")),
                style.by_method(own, palette, "label").legend(style.LONG_LABELS),
                alt.Shape("label:N", title="Method", legend=style.LONG_LABELS).scale(
                    domain=sorted(set(own["label"]))
                ),
                tooltip=tooltips(own, "target", "method", "basis_majority", x, y),
            )
        )
        variants[f"Against {source}"] = alt.layer(points, style.diagonal(0, 1, x, y), height=300)
    return variants


def recall(rows: pl.DataFrame, _: Palette) -> Variants:
    shades = dict(zip(_STANDINGS, (INK, "#52606d", GREY, "#56b4e9", "#e69f00"), strict=True))
    present = {
        standing: shade for standing, shade in shades.items() if standing in set(rows["standing"])
    }
    title = "States found"
    base = alt.Chart(rows).encode(
        style.row_axis("method", rows).axis(grid=True, tickBand="extent"),
        style.colour("standing", "The state's place in the training set", present).legend(
            columns=5
        ),
        yOffset=alt.YOffset("standing:N", sort=list(present)),
        tooltip=tooltips(rows, "method", "standing", "n_states_found", "n_states"),
    )
    intervals = base.mark_rule(strokeWidth=1.5).encode(
        alt.X(**share("ci_low", title)), alt.X2("ci_high:Q")
    )
    points = base.mark_circle(size=70, opacity=1).encode(alt.X("recall:Q", title=title))
    return {
        "": alt.layer(
            intervals, points, height=style.tall_enough(rows, "method", 10 + 12 * len(present))
        )
    }


def ground_states(rows: pl.DataFrame, palette: Palette) -> Variants:
    x, y = "excited_composite", "ground_composite"
    points = (
        alt.Chart(rows)
        .mark_circle(size=60, opacity=0.7, cursor="pointer")
        .encode(
            alt.X(f"{x}:Q", title="Composite score, excited state as template"),
            alt.Y(f"{y}:Q", title="Composite score, ground state as template"),
            style.by_method(rows, palette, "label").legend(style.LONG_LABELS),
            tooltip=tooltips(rows, "target", "method", y, x),
        )
    )
    return {"": alt.layer(points, style.diagonal(0, 100, x, y), height=300)}


def flexibility(rows: pl.DataFrame, _: Palette) -> Variants:
    x, y = "rest_b_score", "region_b_score"
    chart = (
        alt.Chart(rows, height=220)
        .mark_bar(color=GREY, stroke=PALE)
        .encode(
            alt.X("difference:Q", title="Region's mean B-factor less the rest's (z-scores)").bin(
                step=0.25
            ),
            alt.Y("count():Q", title="References").axis(labelExpr=style.WHOLE_NUMBERS),
        )
        .transform_calculate(difference=alt.datum[y] - alt.datum[x])
    )
    return {"": chart}
