"""A metric and a kind are each added in one place, in a copy of the source."""

import os
import shutil
import subprocess
import sys

import pytest

from foldaudit.lake import tables
from foldaudit.lake.store import Lake
from harness import CHECKOUT, Project, job, small_study

TOY_METRIC = """
TOY = Metric(
    "toy",
    version=1,
    function=toy_span,
    scope=Scope.STATES,
    columns={"toy_span": _size("Å from the first CA to the last.")},
)
"""
TOY_FUNCTION = """
def toy_span(comparison):
    ends = comparison.xyz(comparison.chain.ca_atoms[[0, -1]])
    return {"toy_span": ((ends[:, 0] - ends[:, 1]) ** 2).sum(axis=1) ** 0.5}
"""
TOY_KIND = """
TOY = Kind(
    "toy",
    "A toy.",
    rule=StateRule("toy_rule", "rmsd_chain", "<", "near_miss_rmsd", "Ours", default_for="toy"),
    axis_metric="rmsd_chain",
    axis_label="Toy distance",
)
"""
RUN = """
import sys, foldaudit, foldaudit_dashboards, harness
project = harness.Project(sys.argv[1]).run()
chart = foldaudit_dashboards.chart(foldaudit.connect(project.folder), "state_map", "sim_A")
print(project.n_read, project.n_measured, "Toy distance to native" in chart.to_json(validate=False))
"""
N_CHAINS, N_STATES = 3 + 2, 2


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extended")
    project = small_study(folder / "study")
    job(project / "runs")
    before = project.run().stored(tables.MEASUREMENTS)
    source = shutil.copytree(CHECKOUT / "src/foldaudit", folder / "src/foldaudit")

    def edit(file, old, new):
        text = (source / file).read_text()
        assert text.count(old) == 1
        (source / file).write_text(text.replace(old, new))

    def run():
        paths = os.pathsep.join([str(source.parent), str(CHECKOUT / "tests")])
        line = [sys.executable, "-c", RUN, project.folder]
        return subprocess.check_output(
            line, env=os.environ | {"PYTHONPATH": paths}, text=True
        ).split()

    edit("metrics/registry.py", "\nMETRICS =", f"{TOY_FUNCTION}{TOY_METRIC}\nMETRICS =")
    edit("metrics/kinds.py", "\nKINDS =", f"{TOY_KIND}\nKINDS =")
    project.edit('"fold"', '"toy"')
    return Project(project.lake), before, run(), edit, run


def test_only_the_new_metric_is_measured(extended):
    project, before, printed, _, _ = extended
    assert printed[:2] == ["0", str(N_CHAINS * N_STATES)]
    assert Lake(project.folder).read(tables.MEASUREMENTS).head(len(before)).equals(before)


def test_the_metric_reaches_the_views_with_its_description(extended):
    project, *_ = extended
    assert project.value("select count(toy_span) from model_scores") == 3 * N_STATES
    comment = "select distinct comment from duckdb_columns() where column_name = 'toy_span'"
    assert project.value(comment) == "Å from the first CA to the last."


def test_the_kind_judges_by_its_rule_and_labels_its_chart(extended):
    project, _, printed, _, _ = extended
    assert project.column("select rule from rule_successes where is_default") == ["toy_rule"]
    assert project.states() == {"native": 1, "switched": 1, "other": 1} and printed[2] == "True"


def test_a_new_version_of_one_metric_repeats_that_metric_alone(extended):
    *_, edit, run = extended
    edit("metrics/registry.py", '"toy",\n    version=1', '"toy",\n    version=2')
    assert run()[:2] == ["0", str(N_CHAINS * N_STATES)]
