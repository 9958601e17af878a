"""Checkpoints are not pooled, and docs/developers.md shows what its commands print."""

import re
import runpy
import shlex

import pytest

import foldaudit
from foldaudit._base.errors import UserError
from foldaudit.study.loading import load_study
from foldaudit.warehouse.findings import findings
from harness import CHECKOUT, Project, command, entry, job, small_protein, small_study

PAGE = (CHECKOUT / "docs/developers.md").read_text()


def said(project):
    with foldaudit.connect(project.folder) as connection:
        return " ".join(findings(connection)["Success"])


def test_two_checkpoints_that_each_find_one_state(tmp_path):
    project = small_study(tmp_path, entry("step_{step}", "ours"))
    job(project / "step_1", ["native"] * 2)
    job(project / "step_2", ["switched"] * 2, seed=1)
    by_step = "select method, numeric_value, n_targets, success_rate from parameter_success where parameter = 'step' order by all"
    assert project.run().rows(by_step) == [("ours", 1, 1, 0), ("ours", 2, 1, 0)]
    assert "ours pools 2 values of `step`" in said(project)
    project.edit("'ours'", "'ours {{x: 1}}, step {step}'")
    assert project.run().rows("select method, success_rate from success_rates order by all") == [
        ("ours {{x: 1}}, step 1", 0),
        ("ours {{x: 1}}, step 2", 0),
    ]
    assert project.n_read == project.n_measured == 0
    assert "pools" not in said(project) and "better" not in said(project)


def test_a_mistyped_placeholder_is_refused(tmp_path):
    small_study(tmp_path, entry("step_{step}", "ours {stpe}"))
    with pytest.raises(UserError, match=r"has \{stpe\}.*Did you mean 'step'"):
        load_study(tmp_path)


def test_the_page_shows_what_its_commands_print(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(CHECKOUT / "examples/checkpoints/simulate.py"))["simulate"](
        tmp_path / "training"
    )
    project = Project(tmp_path / "training").run()
    shown = re.findall(r"(?s)```sh\n(foldaudit sql training [^`]*)```\n\n(\|.*?\n)\n", PAGE)
    assert len(shown) == 3
    for line, table in shown:
        assert command(*shlex.split(line)[1:]).stdout == table
    quoted = re.search(r"(?s)```text\n(.*?)```", PAGE)[1]
    assert " ".join(quoted.split()) in said(project)
    exec("\n".join(re.findall(r"(?s)```python\n(.*?)```", PAGE)), {})
    assert (tmp_path / "checkpoints.png").stat().st_size > 5000


def test_pooling_is_told_though_each_checkpoint_lacks_a_target(tmp_path):
    others = "".join(small_protein(chain).write_references(tmp_path) for chain in "BC")
    project = small_study(tmp_path, others + entry("step_{step}", "ours") + entry("few", "few"))
    for step, state, chain in ((1, "native", "B"), (2, "switched", "C")):
        job(project / f"step_{step}/a", [state], seed=step)
        job(project / f"step_{step}/b", [state], seed=step, protein=small_protein(chain))
    job(project / "few", seed=3)
    assert "ours pools 2 values of `step`" in said(project.run())
    assert "few finds every state of sim_A, in 3 models. It lacks 2 that others have" in said(
        project
    )
