"""Starting a run or the UI, with the study's own Dagster home."""

import os
import sys
from importlib import resources
from pathlib import Path
from typing import NoReturn

import dagster as dg

from dagster_project.jobs import REFRESH, study_definitions
from dagster_project.resources import STUDY_VARIABLE
from foldaudit.lake.paths import DAGSTER_FOLDER
from foldaudit.lake.writing import write_file
from foldaudit.session import Session
from foldaudit.study.loading import Study

HOST = "127.0.0.1"
_QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def materialize_study(session: Session) -> bool:
    """Materialize every asset, and tell whether a new warehouse was published.

    A step's own exception is raised again here.
    """
    job = study_definitions(session).resolve_job_def(REFRESH.name)
    with dg.DagsterInstance.from_config(str(_home(session.study))) as instance:
        result = job.execute_in_process(run_config=_QUIET, instance=instance)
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
    """Return the folder of the study's run history. Users may edit its settings."""
    settings = study.lake / DAGSTER_FOLDER / "dagster.yaml"
    if not settings.exists():
        write_file(settings, resources.files(__package__).joinpath("dagster.yaml").read_bytes())
    return settings.parent
