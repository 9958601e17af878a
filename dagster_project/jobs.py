"""The definitions for one study. `foldaudit run` and the UI both go through them."""

import dagster as dg

from dagster_project.assets import ASSETS
from dagster_project.resources import SessionResource
from foldaudit.session import Session

REFRESH = dg.define_asset_job(
    "refresh", description="Materializes everything; does only what is new."
)


def study_definitions(session: SessionResource | Session) -> dg.Definitions:
    # One process holds the lake's lock, and the steps fan out by themselves.
    return dg.Definitions(
        assets=ASSETS,
        jobs=[REFRESH],
        resources={"session": session},
        executor=dg.in_process_executor,
    )
