"""The report: one HTML file with its scripts and data inside."""

import base64
import os
from contextlib import closing
from importlib import metadata, resources
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import jinja2
import msgspec
import vl_convert

from foldaudit._base.errors import UserError
from foldaudit._base.wording import counted, number
from foldaudit.lake.format import FORMAT_VERSION
from foldaudit.lake.paths import REPORT_FILE
from foldaudit.lake.store import Lake
from foldaudit.lake.writing import copy_from_cache, write_output
from foldaudit.warehouse import contents
from foldaudit.warehouse.connection import (
    Connection,
    find_warehouse,
    open_warehouse,
    published_format,
    records,
)
from foldaudit.warehouse.findings import BY_PROTEIN, CHANGES
from foldaudit.warehouse.findings.brevity import without_pointers
from foldaudit.warehouse.tallies import UNSCORED, target_tallies
from foldaudit_dashboards.figures import OVERVIEW, query_text
from foldaudit_dashboards.packing import PageData, as_columns, pack
from foldaudit_dashboards.style import CONFIG, PALE, Palette, conformation_colour, study_palette
from foldaudit_dashboards.target_pages import target_pages

_FILES = resources.files(__package__)


def write_report(study: str | os.PathLike[str], out: Path | None = None) -> Path:
    """Write the report of a study's published warehouse, by default into its lake."""
    warehouse = find_warehouse(study)
    with closing(open_warehouse(warehouse)) as connection:
        page = render_report(connection, Lake(warehouse.parent))
    file = out or warehouse.parent / REPORT_FILE
    write_output(file, page.encode(), warehouse.parent)
    return file


def render_report(connection: Connection, lake: Lake, earlier: str = "") -> str:
    """Return the report. Pages that have not changed are taken from an `earlier` one."""
    if published_format(connection) < FORMAT_VERSION:
        raise UserError(f"{lake.root} has an older foldaudit's warehouse. Run the study first")
    palette, targets = study_palette(connection), target_tallies(connection)
    notes = {row["target"]: row for row in records(connection, query_text("page_notes"))}
    findings = {
        heading: list(map(without_pointers, sentences))
        for heading, sentences in contents.published_findings(connection).items()
        if heading not in BY_PROTEIN
    }
    (run,) = records(connection, "from runs, stored.publication order by published_at desc limit 1")
    methods = sorted({each.source for target in targets for each in target.of_methods})
    left_out = connection.sql(query_text("left_out")).pl()
    return _template(palette).render(
        study=run["study_name"],
        is_simulated=run["is_simulated"],
        published=f"{run['published_at']:%Y-%m-%d %H:%M} UTC",
        version=msgspec.json.decode(run["versions"])["foldaudit"],
        counts=contents.headline_counts(connection),
        changes=findings.pop(CHANGES, []),
        findings=findings,
        targets=targets,
        methods=methods,
        notes=notes,
        leaderboard=records(connection, query_text("leaderboard")),
        left_out=dict(left_out.group_by("status", maintain_order=True).len().rows()),
        packed_left_out=pack(as_columns(left_out)),
        packed_overview=_overview_data(connection, palette, len(methods)),
        pages=target_pages(connection, lake, palette, notes, earlier),
        style=_text("page/report.css"),
        libraries=[_vega_script(), _text("vendor/3Dmol-min.js")],
        modules=_modules(),
        viewer_licence=_text("vendor/3Dmol-LICENSE.txt"),
    )


def _overview_data(connection: Connection, palette: Palette, n_methods: int) -> str:
    query = """
        select count(distinct target) >= (select min_targets from stored.study_thresholds)
            as is_enough
        from internal.tallies where method is not null and outcome != 'unscored'
    """
    has_rates, data = records(connection, query)[0]["is_enough"], PageData(palette)
    for figure in OVERVIEW:
        if (has_rates or not figure.is_of_rates) and n_methods >= figure.fewest_methods:
            data.add(figure, figure.rows(connection))
    return data.packed(config=CONFIG, palette=list(palette.states.items()))


def _template(palette: Palette) -> jinja2.Template:
    def colour(outcome: str) -> str:
        if outcome in palette.states:
            return palette.states[outcome]
        return PALE if outcome == UNSCORED else conformation_colour(int(outcome.split()[-1]))

    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(lambda name: _text(f"page/{name}")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    environment.filters |= {
        "colour": colour,
        "counted": counted,
        "number": number,
        "link": lambda target: f"#target={quote(target, safe='')}",
    }
    return environment.get_template("report.html")


def _modules() -> dict[str, str]:
    """Return an import map's addresses. Each holds its module, so the file needs no other."""
    files = sorted(_FILES.joinpath("page/script").iterdir(), key=lambda file: file.name)
    encoded = {file.name: base64.b64encode(file.read_bytes()).decode() for file in files}
    return {name: f"data:text/javascript;base64,{text}" for name, text in encoded.items()}


def _text(path: str) -> str:
    return _FILES.joinpath(path).read_text("utf-8")


def _vega_script() -> str:
    """Return Vega, Vega-Lite and Vega-Embed as one script. Bundling them takes a second or two."""

    def bundle(file: Path) -> None:
        file.write_text(vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;"), "utf-8")

    with TemporaryDirectory() as folder:
        file = Path(folder, f"vega-{metadata.version('vl-convert-python')}.js")
        copy_from_cache(file.name, bundle, file)
        return file.read_text("utf-8")
