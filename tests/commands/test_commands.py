"""The command line."""

import csv
import json
import shutil

import pytest

from harness import command, job, model_text, small_protein, small_study


def test_run_reports_progress_findings_and_file_counts(project):
    job(project / "runs")
    project.put("runs/empty.pdb", "")
    result = command("run", project.folder, "--workers", 1)
    assert result.returncode == 0
    assert "Reading 4 files" in result.stderr and "Reading" not in result.stdout
    assert "m finds every state of sim_A" in result.stdout
    assert "3 ingested, 0 copies, 0 skipped, 1 rejected" in result.stdout
    assert "enabled: false" in (project.lake / "dagster/dagster.yaml").read_text()


def test_run_says_what_left_and_fails_when_nothing_matches(project):
    job(project / "runs")
    (project / "empty").mkdir()
    project.run().edit("'runs'", "'empty'")
    result = command("run", project.folder)
    assert result.returncode == 2
    assert "3 models left the results" in result.stderr and "nothing matched" in result.stderr


def test_a_mistake_inside_an_asset_is_one_short_message(project):
    project.edit("41-80", "41-99")
    result = command("run", project.folder)
    assert result.returncode == 2
    assert len(result.stderr.splitlines()) == 1 and "no residue 99" in result.stderr


def test_check_shows_regions_and_files_and_writes_nothing(project):
    job(project / "runs")
    before = sorted(project.folder.rglob("*"))
    result = command("check", project.folder)
    assert result.returncode == 0
    assert (
        "residues 41-80 (40 of 40)" in result.stdout
        and "3 files on disk, 3 to be read" in result.stdout
    )
    assert sorted(project.folder.rglob("*")) == before


def test_a_new_study_says_what_it_lacks(tmp_path):
    assert command("init", tmp_path / "new").returncode == 0
    for name, message in (("check", "no file for 6c6s_D"), ("sql", "nothing is published yet")):
        result = command(name, tmp_path / "new")
        assert (
            result.returncode == 2 and message in result.stderr and "Traceback" not in result.stderr
        )


def test_sql_lists_the_views_and_writes_each_format(demo, tmp_path):
    listing = command("sql", demo.folder).stdout
    assert listing.startswith("# Start here\n\nmodel_states\n    One row per model chain")
    assert "# Success\n" in listing and "rule_tests" not in listing
    query = "select method, n_successes, null as nothing, {'a': 1.5} as nested from success_rates order by 1"
    rows = demo.records(query)
    assert json.loads(command("sql", demo.folder, query, "--format", "json").stdout) == json.loads(
        json.dumps(rows, default=float)
    )
    assert rows[0]["method"] in command("sql", demo.folder, query).stdout
    command("sql", demo.folder, query, "--out", tmp_path / "x.csv")
    with (tmp_path / "x.csv").open() as stream:
        assert [row["method"] for row in csv.DictReader(stream)] == [row["method"] for row in rows]


def test_wrong_sql_is_a_message(demo):
    result = command("sql", demo.folder, "select nope from files")
    assert result.returncode == 2 and "nope" in result.stderr and "Traceback" not in result.stderr


def test_the_demo_leaves_a_study_of_the_users_alone(tmp_path):
    result = command("demo", small_study(tmp_path).folder)
    assert result.returncode == 2 and "a study of your own" in result.stderr


@pytest.mark.parametrize(
    ("addition", "file", "content"),
    [
        ("[tables.files]\npath = 't.csv'", "t.csv", "a,b\n1,2\n"),
        ("[tables.mine]\npath = 't.csv'", "t.csv", "a;b\nx;1,234\n"),
        ("[tables.mine]\npath = 'absent.csv'", "t.csv", ""),
        ("ptm_table = 't.csv'", "t.csv", "model,score\nx,1\n"),
        ("ptm_table = 't.csv'", "t.csv", "model,ptm\nanother,0.5\n"),
        ("[weights.w]\nlist = 't.txt'", "t.txt", "no ids here"),
        ("", "runs/x.pdb", "<html>"),
        ("", "runs/x.pdb", model_text(protein=small_protein("B"))),
        ("[pdb]\nfolders = 'nowhere'", "t.txt", ""),
    ],
    ids=lambda value: value[:20],
)
def test_check_fails_where_run_does(project, addition, file, content):
    project.put("runs/x.pdb", model_text())
    assert command("check", project.folder).returncode == 0
    project.write(project.text + addition)
    project.put(file, content)
    assert [command(name, project.folder).returncode for name in ("check", "run")] == [2, 2]


def test_check_knows_the_models_that_only_the_lake_holds_and_whose_lake_it_is(project, tmp_path):
    job(project / "runs")
    shutil.rmtree(project.run() / "runs")
    assert command("check", project.folder).returncode == 0
    other = small_study(tmp_path / "other")
    job(other / "runs")
    other.write(f"lake = '{project.lake}'\n{other.text}")
    assert "belongs to" in command("check", other.folder).stderr
