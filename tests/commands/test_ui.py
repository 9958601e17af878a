"""The Dagster UI, in a real browser."""

import os
import subprocess
import sys
import urllib.request
from contextlib import suppress

import pytest

from harness import CHECKOUT, FOLDAUDIT, free_port, job, started, wait_for

pytestmark = pytest.mark.long


def answers(url):
    with suppress(OSError):
        return urllib.request.urlopen(f"{url}/server_info", timeout=2).status == 200


@pytest.mark.parametrize("how", ["foldaudit ui", "dagster dev"])
def test_the_materialize_button_publishes_the_study(project, browser, how):
    job(project / "runs")
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    line = (*FOLDAUDIT, "ui", project.folder, "--port", port)
    if how == "dagster dev":
        line = (sys.executable, "-m", "dagster", "dev", "-h", "127.0.0.1", "-p", port)
    environment = os.environ | (
        {"FOLDAUDIT_STUDY": str(project.folder)} if how == "dagster dev" else {}
    )
    with started(
        *line, cwd=CHECKOUT, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ):
        wait_for(lambda: answers(url))
        page, outside = browser.new_page(), []
        page.route(
            lambda each: not each.startswith(url),
            lambda route: (outside.append(route.request.url), route.abort()),
        )
        page.goto(f"{url}/asset-groups")
        assert '"telemetryEnabled": false' in urllib.request.urlopen(url).read().decode()
        page.get_by_role("button", name="Materialize all").click(timeout=90_000)
        page.get_by_text("Launched run").wait_for()  # only a waiting page routes requests
        wait_for((project.lake / "report.html").exists)
        assert project.n_models() == 3
        page.goto(f"{url}/assets/models")
        page.get_by_text("ranking_score").first.wait_for()
        page.goto(f"{url}/automation")
        page.get_by_text("weekly_refresh").first.wait_for()
