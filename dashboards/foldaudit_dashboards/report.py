"""The report: one HTML file with its scripts and data inside."""

import base64
import gzip
import os
from contextlib import closing
from importlib import resources
from pathlib import Path
from typing import Any

import altair as alt
import jinja2
import msgspec
import polars as pl
import vl_convert

from foldaudit.lake.paths import REPORT_FILE
from foldaudit.lake.store import Lake
from foldaudit.lake.writing import write_output
from foldaudit.warehouse.connection import Connection, find_warehouse, open_warehouse, records
from foldaudit.warehouse.findings import findings, is_simulated
from foldaudit_dashboards.figures import OVERVIEW, PER_TARGET, Figure
from foldaudit_dashboards.molecules import molecules
from foldaudit_dashboards.style import CONFIG, Chart, Palette, state_palette

_FILES = resources.files(__package__)
_EXPOSE_VEGA = "window.vegaEmbed = vegaEmbed;"


def write_report(study: str | os.PathLike[str], out: Path | None = None) -> Path:
    """Write the report of a study's published warehouse, by default into its lake."""
    warehouse = find_warehouse(study)
    with closing(open_warehouse(warehouse)) as connection:
        page = render_report(connection, Lake(warehouse.parent))
    file = out or warehouse.parent / REPORT_FILE
    write_output(file, page.encode(), warehouse.parent)
    return file


def render_report(connection: Connection, lake: Lake) -> str:
    palette = state_palette(connection)
    targets = records(connection, _text("queries/target_list.sql"))
    # Each query runs once for all targets, and not once for each.
    by_target = [
        figure.rows(connection).partition_by("target", as_dict=True) for figure in PER_TARGET
    ]
    shown = molecules(connection, lake)
    overview = _page([(figure, figure.rows(connection)) for figure in OVERVIEW], palette, None)
    pages = [
        _page(
            [(f, rows.get((name,))) for f, rows in zip(PER_TARGET, by_target, strict=True)],
            palette,
            name,
        )
        | {"molecules": shown.get(name, [])}
        for name in (row["target"] for row in targets)
    ]
    (run,) = records(connection, "from runs order by published_at desc limit 1")
    template = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    return template.from_string(_text("page/report.html")).render(
        findings=findings(connection),
        is_simulated=is_simulated(connection),
        published=f"{run['published_at']:%Y-%m-%d %H:%M} UTC",
        version=msgspec.json.decode(run["versions"])["foldaudit"],
        targets=targets,
        palette=palette,
        overview=_packed(overview | {"config": CONFIG, "palette": list(palette.items())}),
        pages=map(_packed, pages),
        style=_text("page/report.css"),
        scripts=[
            vl_convert.javascript_bundle(_EXPOSE_VEGA),
            *map(_text, ("vendor/3Dmol-min.js", "page/report.js")),
        ],
        viewer_licence=_text("vendor/3Dmol-LICENSE.txt"),
    )


def _text(path: str) -> str:
    return _FILES.joinpath(path).read_text("utf-8")


def _page(
    figures: list[tuple[Figure, pl.DataFrame | None]], palette: Palette, target: str | None
) -> dict[str, Any]:
    datasets: dict[str, Any] = {}  # by a hash of their rows, so that variants share them
    described = [
        {
            "name": figure.name,
            "title": figure.title,
            "caption": figure.caption,
            "needs": figure.needs,
        }
        | {"sql": figure.sql(target)}
        | {
            "variants": [
                {"label": label, "spec": _specification(chart, datasets)}
                for label, chart in (
                    figure.draw(rows, palette) if rows is not None and len(rows) else {}
                ).items()
            ]
        }
        for figure, rows in figures
    ]
    return {"figures": described, "datasets": datasets}


def _specification(chart: Chart, datasets: dict[str, Any]) -> dict[str, Any]:
    # The tests validate every kind of chart. Doing so for each target would take minutes.
    with alt.data_transformers.disable_max_rows():
        specification = chart.to_dict(validate=False)
    datasets |= specification.pop("datasets", {})
    return specification


def _packed(data: object) -> str:
    """Pack data for the page. In base64, no name in it can be taken for HTML."""
    return base64.b64encode(gzip.compress(msgspec.json.encode(data), 6, mtime=0)).decode()
