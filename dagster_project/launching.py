"""Starting a run or the UI, with the study's own Dagster home."""

import os
import sys
from importlib import resources
from pathlib import Path
from typing import NoReturn

import dagster as dg
from sqlalchemy.exc import DBAPIError

from dagster_project.jobs import REFRESH, study_definitions
from dagster_project.resources import STUDY_VARIABLE
from foldaudit._base.errors import RunError
from foldaudit.lake.paths import DAGSTER_FOLDER
from foldaudit.lake.writing import write_file
from foldaudit.pipeline.context import RunContext
from foldaudit.study.loading import Study

HOST = "127.0.0.1"
_RUNS_KEPT = 100
_QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def materialize_study(run_context: RunContext) -> bool:
    """Materialize every asset, and tell whether a new warehouse was published.

    A step's own exception is raised again here.
    """
    job = study_definitions(run_context).resolve_job_def(REFRESH.name)
    try:
        with dg.DagsterInstance.from_config(str(_home(run_context.study))) as instance:
            _tidy_history(instance)
            result = job.execute_in_process(run_config=_QUIET, instance=instance)
    except dg.DagsterExecutionInterruptedError as error:
        raise KeyboardInterrupt from error
    except DBAPIError as error:
        raise RunError(f"the run's history could not be written: {error.orig}") from error
    return bool(result.asset_materializations_for_node("warehouse")[0].metadata["is_new"].value)


def serve_ui(study: Study, port: int) -> NoReturn:
    """Become Dagster's web server and daemon."""
    home = _home(study)
    environment = os.environ | {
        "DAGSTER_HOME": str(home),
        "DAGSTER_DISABLE_TELEMETRY": "1",
        STUDY_VARIABLE: str(study.file),
        "PYTHONWARNINGS": "ignore",
    }
    command = ["-m", "dagster", "dev", "-m", "dagster_project.definitions", "-h", HOST]
    # Dagster imports from its working folder, and reads any .env there.
    os.chdir(home)
    arguments = [sys.executable, *command, "-p", str(port), "--log-level", "warning"]
    os.execve(sys.executable, arguments, environment)


def _home(study: Study) -> Path:
    """Return the folder of the study's run history. Users may edit the settings in it."""
    home = study.lake / DAGSTER_FOLDER
    if not home.exists():
        write_file(home, _create_home)
    return home


def _create_home(folder: Path) -> None:
    """Create Dagster's databases before the folder gets its name: half made, they never open."""
    folder.mkdir()
    settings = resources.files(__package__).joinpath("dagster.yaml")
    (folder / settings.name).write_bytes(settings.read_bytes())
    with dg.DagsterInstance.from_config(str(folder)) as instance:
        instance.get_runs_count()
        instance.all_asset_keys()


def _tidy_history(instance: dg.DagsterInstance) -> None:
    """Close the runs that were killed, and forget the oldest. Only the lock's holder may."""
    for run in instance.get_runs(dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTED])):
        instance.report_run_failed(run, "Its process was killed. Finished batches were kept.")
    for run in instance.get_runs()[_RUNS_KEPT:]:
        instance.delete_run(run.run_id)
