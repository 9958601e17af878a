"""What `dagster dev` and `foldaudit ui` load. FOLDAUDIT_STUDY names the study."""

import dagster as dg

from dagster_project.jobs import study_definitions
from dagster_project.resources import STUDY_VARIABLE, RunResource

defs = study_definitions(RunResource(study=dg.EnvVar(STUDY_VARIABLE)))
