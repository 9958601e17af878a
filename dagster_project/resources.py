"""The resource that gives every asset the study, its locked lake and the workers."""

from collections.abc import Iterator

import dagster as dg

from foldaudit.session import Session, open_session
from foldaudit.study.loading import load_study

STUDY_VARIABLE = "FOLDAUDIT_STUDY"


class SessionResource(dg.ConfigurableResource[Session]):
    """Reads the study afresh and locks its lake, for the length of one run."""

    study: str
    workers: int | None = None

    def create_resource(self, context: dg.InitResourceContext) -> Iterator[Session]:  # type: ignore[override]
        with open_session(load_study(self.study), self.workers) as session:
            yield session
