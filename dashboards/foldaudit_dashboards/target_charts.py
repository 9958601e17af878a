"""Charts of one target. Each takes the rows of the query of its name, and the states' colours."""

import altair as alt
import polars as pl

from foldaudit_dashboards import style
from foldaudit_dashboards.style import INK, PALE, Palette, Variants, tooltips


def parameters(rows: pl.DataFrame, palette: Palette) -> Variants:
    return {
        "MSA depth (max_seq)" if name == "max_seq" else str(name): style.stacked_shares(
            own, palette, "setting", "share_of_models", "Share of models", str(name)
        )
        for (name,), own in rows.group_by("parameter", maintain_order=True)
    }


def job_scores(rows: pl.DataFrame, palette: Palette) -> Variants:
    if rows["network"].n_unique() == 1:
        return {}
    is_more_nearer, label = rows["is_more_nearer"][0], rows["axis_label"][0]
    domain = [0.2, 1] if is_more_nearer else [0, rows["score"].to_numpy().max()]
    variants: Variants = {}
    for (state,), own in rows.group_by("reference_state", maintain_order=True):
        shades = ["#f5f7fa", palette.states[str(state)]][:: 1 if is_more_nearer else -1]
        scale = alt.Scale(domain=domain, range=shades, clamp=True, interpolate="lab")
        variants[f"To {state}"] = (
            alt.Chart(
                own.select("job", "network", "score"), height=style.tall_enough(own, "job", 15)
            )
            .mark_rect(stroke="white")
            .encode(
                alt.X("network:O", title="Network, or sample").axis(labelAngle=0),
                style.row_axis("job", own),
                alt.Color("score:Q", title=f"{label} to {state}, at best", scale=scale),
                tooltip=tooltips(own, "job", "network", "score"),
            )
        )
    return variants


def plddt_profile(rows: pl.DataFrame, palette: Palette) -> Variants:
    x = alt.X("residue:Q", title="Residue, numbered as in the first state")
    x = x.scale(nice=False, zero=False).axis(format="d", tickMinStep=1)
    inside = rows.filter("is_in_region", ~pl.col("is_in_region").all())["residue"]
    band = pl.DataFrame({"residue": [inside.min()], "last": [inside.max()]}).drop_nulls()
    shade = (
        alt.Chart(band)
        .mark_rect(color=PALE, opacity=0.7, stroke=PALE, strokeWidth=3)
        .encode(x, x2="last:Q")
    )
    lines = (
        alt.Chart(rows.select("residue", "state", "plddt"))
        .mark_line(strokeWidth=1.5)
        .encode(
            x, alt.Y("plddt:Q", title="pLDDT").scale(domain=[0, 100]), style.by_state(rows, palette)
        )
    )
    return {"": alt.layer(shade, lines, height=220)}


def pocket_volumes(rows: pl.DataFrame, palette: Palette) -> Variants:
    return {"": _strip(rows, palette, "Pocket volume (Å³)")}


def distances(rows: pl.DataFrame, palette: Palette) -> Variants:
    groups = rows.group_by("measure", maintain_order=True)
    return {str(name): _strip(own, palette, str(name)) for (name,), own in groups}


def _strip(rows: pl.DataFrame, palette: Palette, title: str) -> alt.Chart:
    return (
        alt.Chart(
            rows.select("source", "state", "name", "value", "jitter"),
            height=style.tall_enough(rows, "source", 56),
        )
        .mark_circle(size=30, opacity=0.7)
        .encode(
            alt.X("value:Q", title=title),
            style.row_axis("source", rows).axis(grid=True, tickBand="extent"),
            style.by_state(rows, palette),
            yOffset=alt.YOffset("jitter:Q", scale=alt.Scale(domain=[-0.3, 1.3])),
            tooltip=tooltips(rows, "name", "state", "value"),
        )
    )


def pdb_growth(rows: pl.DataFrame, palette: Palette) -> Variants:
    x = (
        alt.X("year:Q", title="Year of release")
        .scale(zero=False, padding=12, nice=False)
        .axis(
            labelExpr="datum.value % 1 ? '' : format(datum.value, 'd')",
            tickCount=6,
            labelBound=True,
        )
    )
    counts = rows.drop_nulls("state")
    if counts.group_by("state").agg(pl.max("n_chains"))["n_chains"].sum() < 2:
        return {}
    steps = (
        alt.Chart(counts.select("year", "state", "n_chains"))
        .mark_line(interpolate="step-after")
        .encode(
            x,
            alt.Y("n_chains:Q", title="PDB chains so far").axis(labelExpr=style.WHOLE_NUMBERS),
            style.by_state(counts, palette),
        )
    )
    cutoffs = alt.Chart(rows.drop_nulls("weights").select("year", "weights")).encode(x)
    rules = cutoffs.mark_rule(color=INK, strokeDash=[4, 3])
    names = cutoffs.mark_text(angle=270, align="right", dy=-7, color=INK, limit=0).encode(
        y=alt.value(2), text="weights:N"
    )
    return {"": alt.layer(steps, rules, names, height=220)}


def recycles(rows: pl.DataFrame, palette: Palette) -> Variants:
    return {
        "": style.stacked_shares(rows, palette, "step", "share_of_models", "Share of snapshots")
    }


def msa_support(rows: pl.DataFrame, palette: Palette) -> Variants:
    title = "Strong couplings on its own contacts"
    fields = ("state", "subfamily", "n_supported", "n_unique_contacts", "n_expected", "p_value")
    base = alt.Chart(rows).encode(
        style.row_axis("subfamily", rows).title("Identity to the protein"),
        yOffset="state:N",
        tooltip=tooltips(rows, *fields),
    )
    bars = base.mark_bar().encode(
        alt.X("n_supported:Q", title=title).axis(labelExpr=style.WHOLE_NUMBERS),
        style.by_state(rows, palette),
    )
    chance = base.mark_tick(color=INK, thickness=2).encode(alt.X("n_expected:Q", title=title))
    height = style.tall_enough(rows, "subfamily", 12 + 12 * rows["state"].n_unique())
    return {"": alt.layer(bars, chance, height=height)}
