"""The commands and their arguments. Each imports what it needs, so that `--help` is instant."""

import io
import logging
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from foldaudit.errors import RunError, UserError

app = typer.Typer(
    help="Audit protein structure predictors: do they find every known conformation?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

StudyPath = Annotated[Path, typer.Argument(metavar="STUDY", help="A study file, or its folder.")]
WorkerCount = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Processes to use. Default: one per core.")
]


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


@app.command()
def demo(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[DIR]", help="Default: data_lake/demo, or else foldaudit-demo."),
    ] = None,
    workers: WorkerCount = None,
) -> None:
    """Write a simulated study, run it, and print the findings."""
    from foldaudit_cli.running import run_demo

    run_demo(folder, workers)


@app.command()
def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Write a commented study file."""
    from foldaudit.study.template import write_template

    print(write_template(folder))
    print(f"Edit it, then try `foldaudit check {folder}`.", file=sys.stderr)


@app.command()
def check(study: StudyPath) -> None:
    """Show what a run would read and how each region resolves. Writes nothing."""
    from foldaudit_cli.checking import check_study

    check_study(study)


@app.command()
def run(study: StudyPath, workers: WorkerCount = None) -> None:
    """Read and score whatever is new, publish the warehouse, and print the findings."""
    from foldaudit_cli.running import run_study

    run_study(study, workers)


@app.command()
def sql(
    study: StudyPath,
    query: Annotated[str | None, typer.Argument(help="Left out, the views are listed.")] = None,
    output_format: Annotated[
        Format | None, typer.Option("--format", help="Default: by the suffix of --out, or table.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write here.")] = None,
) -> None:
    """Query the warehouse, read-only."""
    from foldaudit_cli.querying import print_query

    print_query(study, query, output_format, out)


@app.command()
def ui(
    study: StudyPath,
    port: Annotated[int, typer.Option(min=1, max=65535, metavar="N", help="On 127.0.0.1.")] = 3000,
) -> None:
    """Serve the Dagster UI and its daemon, with this study's run history."""
    from foldaudit_cli.running import serve_study

    serve_study(study, port)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # whatever locale cron or SLURM sets
    log = logging.getLogger("foldaudit")
    log.addHandler(logging.StreamHandler(sys.stderr))
    log.setLevel(logging.INFO)
    try:
        app(prog_name="foldaudit")
    except (UserError, RunError, OSError) as error:
        print(f"foldaudit: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UserError) else 1)
