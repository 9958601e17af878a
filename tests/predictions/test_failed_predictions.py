"""A prediction with useless coordinates is a miss: failing badly must not raise a method's rate."""

import re

import pytest

import foldaudit
from foldaudit._base.errors import UserError
from harness import Project, command, entry, job, model_text, small_protein, small_study

NAME = "x_{}relaxed_rank_001_alphafold2_ptm_model_1_seed_{:03d}.pdb"


def with_x(value, text, count=1):
    return re.sub(r"(?m)(^ATOM.{26}).{8}", rf"\g<1>{value:>8}", text, count=count)


def all_nan(protein):
    return with_x("nan", model_text(protein=protein), count=0)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """The method finds both states of sim_A, and gives nothing but failures for sim_B."""
    folder, other = tmp_path_factory.mktemp("failed"), small_protein("B")
    targets = "".join(each.write_references(folder) for each in (small_protein(), other))
    project = Project(folder, targets + entry())
    job(project / "runs/a", ("native", "switched"))
    for name, value in {"nan": "nan", "stars": "********", "huge": "999999.9"}.items():
        project.put(f"runs/a/{name}.pdb", with_x(value, model_text()))
    at_one_point = re.sub(r"(?m)(^ATOM.{26}).{24}", r"\g<1>" + "   1.000" * 3, model_text())
    project.put("runs/b/point.pdb", at_one_point)
    for seed in range(2):
        project.put(f"runs/b/{NAME.format('un', seed)}", all_nan(other))
    return project.run()


def test_a_target_with_only_failures_stays_in_the_rate(study):
    assert study.rows("select n_targets, n_successes from success_rates") == [(2, 1)]


def test_each_failure_uses_up_a_draw(study):
    query = "select target, n_models, success_chance from budget_success where budget = 2"
    # One of the 15 pairs of six models holds both states.
    assert sorted(study.rows(query)) == [("sim_A", 6, pytest.approx(1 / 15)), ("sim_B", 2, 0)]


def test_it_has_a_reason_and_no_number(study):
    failed = "from model_states where unscored_reason like 'the prediction failed%'"
    query = f"select count(*), max(state), max(mean_plddt), bool_or(is_physical) {failed}"
    assert study.rows(query) == [(6, None, None, False)]
    for view, column in {
        "model_scores": "tm_chain",
        "model_clusters": "cluster",
        "model_conformations": "conformation",
    }.items():
        holders = study.column(f"select distinct path from {view} where {column} is not null")
        assert len(holders) == 2 and not set(holders) & set(study.column(f"select path {failed}"))


def test_no_coordinates_are_made_up_for_it(study, tmp_path):
    result = command("export", study.folder, "from model_states", "--out", tmp_path / "out")
    assert len(list((tmp_path / "out").iterdir())) == 2
    assert result.stderr.count("the prediction failed") == 6
    failed = study.value("select min(model_id) from model_states where state is null")
    with pytest.raises(UserError, match="failed"):
        foldaudit.load_model(study.folder, failed)


def test_a_failed_relaxation_leaves_its_model_as_it_was(tmp_path):
    project = small_study(tmp_path)
    project.put(f"runs/{NAME.format('un', 0)}", model_text())
    project.put(f"runs/{NAME.format('', 0)}", with_x("nan", model_text()))
    project.put("runs/ranked_0.pdb", with_x("nan", model_text()))
    assert project.run().states() == {"native": 1}
    assert project.outcome(f"runs/{NAME.format('', 0)}")[0] == "rejected"


def test_a_protein_with_no_states_tells_of_its_failures_too(tmp_path):
    project = Project(
        tmp_path, f"targets.x.sequence = '{small_protein().chain.sequence}'" + entry()
    )
    project.put("runs/good.pdb", model_text())
    project.put("runs/bad.pdb", with_x("nan", model_text()))
    assert any("1 in conformation 1, 1 unscored" in line for line in project.run().findings())


def test_failures_are_no_copies_of_each_other(tmp_path):
    project, text = small_study(tmp_path), all_nan(small_protein())
    project.put(f"runs/job/{NAME.format('un', 7)}", text)
    first, _ = (project.put(f"runs/other/s{n}.pdb", text) for n in range(2))
    project.put("runs/copy/other/s1.pdb", text)
    assert project.models("seed") == [(None,), (None,), (7,)]
    first.unlink()
    project.put("runs/later/t.pdb", text)
    assert len(project.models()) == 4


def test_a_failure_under_a_references_name_is_not_taken_for_it(tmp_path):
    project = small_study(tmp_path)
    (project / "references/sim_A_native.pdb").rename(project / "references/1abc_A.pdb")
    project.write(
        "references = ['references']\n"
        + project.text.replace("references/sim_A_native.pdb", "1abc_A")
    )
    project.put("runs/1abc_A.pdb", all_nan(small_protein()))
    assert len(project.models()) == 1
    command("audit", project / "runs", "--out", project / "out")
    assert "Experiments" not in (project / "out/study.toml").read_text()


def test_a_failed_first_frame_costs_no_trajectory(tmp_path):
    import mdtraj

    project = small_study(tmp_path)
    files = [str(project.put(f"{n}.pdb", model_text(seed=n))) for n in range(3)]
    project.put("runs/topology.pdb", all_nan(small_protein()))
    mdtraj.load(files).save_xtc(str(project / "runs/samples.xtc"))
    assert project.models("frame") == [(1,), (2,), (3,)]


def test_it_flips_no_verdict_by_a_rule_that_cannot_judge_the_others(tmp_path):
    project = small_study(tmp_path)
    project.edit('"fold"', '"side_chain"')
    project.edit('"41-80"', '"60"')  # too short for a TM-score
    job(project / "runs", ("native", "switched"))
    project.put("runs/failed.pdb", all_nan(small_protein()))
    rules = project.run().column("select rule from rule_successes")
    assert "lazou" in rules and "lenient_region" not in rules
