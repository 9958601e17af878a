"""The resource that gives every asset the study, its locked lake and the workers."""

from collections.abc import Iterator

import dagster as dg

from foldaudit.pipeline.context import RunContext, open_context
from foldaudit.study.loading import load_study

STUDY_VARIABLE = "FOLDAUDIT_STUDY"


class RunResource(dg.ConfigurableResource[RunContext]):
    """Reads the study afresh and locks its lake, for the length of one run."""

    study: str
    workers: int | None = None

    def create_resource(self, context: dg.InitResourceContext) -> Iterator[RunContext]:  # type: ignore[override]
        with open_context(load_study(self.study), self.workers) as run:
            yield run
