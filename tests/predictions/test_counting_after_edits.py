"""The counts, labels and settings after each thing that people do to their files."""

import json
import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path

import gemmi
import pytest

from foldaudit._base.errors import UnreadableFileError
from foldaudit.lake import tables
from foldaudit.sources.predictors import containers, reading
from foldaudit.structures.parsing import StructureFile
from harness import Project, command, entry, job, model, model_text, pdb_entry, relaxed, small_study

FIVE = ["native", "switched", "other", "native", "native"]
RFAH = (
    '[targets.RfaH]\nkind = "fold"\nregion = "115-162"\nstates = { b = "6c6s_D", h = "2oug_C" }\n'
)
BY_METHOD = "[[predictions]]\npath = 'runs/{method}'\n"


@pytest.fixture
def rfah(data, tmp_path):
    return Project(
        tmp_path, f"references = ['{data}/af2_benchmark/data/clean_chains']\n{RFAH}{entry()}"
    )


def depths(project):
    return Counter(json.loads(params).get("max_seq") for (params,) in project.models("params"))


def n_structures(project):
    return project.stored(tables.STRUCTURES)["structure_id"].n_unique() - 2  # less the references


def outcomes(project):
    return {path: rest for path, *rest in project.stored(tables.FILES)[:, :3].rows()}


@pytest.mark.parametrize("is_run_between", [False, True])
def test_two_colabfold_runs_into_one_folder(rfah, data, is_run_between):
    first, second = (
        data / f"rfah_cfrandom/output_files/2oug_C_predicted_models_{name}"
        for name in ("full_rand_0", "rand_2_max_2_ext_4")
    )
    shutil.copytree(first, rfah / "runs", copy_function=shutil.copyfile)
    if is_run_between:
        rfah.models()
    shutil.copytree(second, rfah / "runs", copy_function=shutil.copyfile, dirs_exist_ok=True)
    expected = {"512": 24, "2": 25} if is_run_between else {"2": 49}
    assert depths(rfah) == expected
    (rfah / "runs").rename(rfah / "moved")
    rfah.edit("'runs'", "'moved'")
    assert depths(rfah) == expected


def test_a_rerun_without_relaxation_into_an_emptied_folder(rfah, data):
    jobs = data / "af2_benchmark/data/2oug_C"
    shutil.copytree(jobs / "0_014", rfah / "runs", copy_function=shutil.copyfile)
    assert rfah.models("is_relaxed") == [(True,)] * 5
    shutil.rmtree(rfah / "runs")
    for file in jobs.glob("0_U10-008/*_unrelaxed_*"):
        rfah.put(f"runs/{file.name.replace('U10-008', '014')}", file.read_bytes())
    assert (rfah.models("is_relaxed"), n_structures(rfah)) == ([(False,)] * 5, 15)


def test_a_relaxed_file_is_superseded_with_its_overwritten_twin(project):
    project.put("runs/a/relaxed_model_1.pdb", relaxed(model_text()))
    project.put("runs/a/unrelaxed_model_1.pdb", model_text())
    assert project.models("is_relaxed") == [(True,)]
    project.put("runs/a/unrelaxed_model_1.pdb", model_text(seed=1) + "\n")
    assert project.models("is_relaxed") == [(False,)]
    assert "superseded" in outcomes(project)["runs/a/relaxed_model_1.pdb"][1]


def test_names_alone_make_no_twins(project):
    project.put("runs/relaxed_model_1.pdb", model_text(seed=1))
    project.put("runs/unrelaxed_model_1.pdb", model_text(seed=2))
    assert len(project.models()) == 2


@pytest.mark.parametrize("start", [3 * 4096, 5 * 4096, 7 * 4096])
def test_a_block_of_zeros_rejects_the_file_and_keeps_its_model(project, start):
    file = project.put("runs/x.pdb", model_text())
    before, data = project.models("model_id", "structure_id"), file.read_bytes()
    file.write_bytes(data[:start] + bytes(4096) + data[start + 4096 :] + b"\n")
    assert project.models("model_id", "structure_id") == before
    status, reason = outcomes(project)["runs/x.pdb"]
    assert status == "rejected" and "zero bytes" in reason and "is kept" in reason


def rename_prefix(project):
    for file in list(project.folder.glob("runs/a/sim_A_*")):
        file.rename(file.with_name(file.name.replace("sim_A", "renamed")))


def repack(project):
    shutil.make_archive(project / "runs/first", "zip", project / "runs/a")
    (project / "runs/a").rename(project / "away")
    project.models()
    shutil.make_archive(project / "runs/second", "gztar", project.folder, "away")
    (project / "runs/first.zip").unlink()


def copy_run_and_delete(project):
    shutil.copytree(project / "runs/a", project / "runs/b")
    project.models()
    shutil.rmtree(project / "runs/a")


@pytest.mark.parametrize("edit", [rename_prefix, repack, copy_run_and_delete])
@pytest.mark.parametrize("is_by_method", [False, True])
def test_a_job_that_changes_its_name_or_place_keeps_its_models(tmp_path, edit, is_by_method):
    project = small_study(tmp_path, BY_METHOD if is_by_method else entry())
    for number, file in enumerate(job(project / "runs/a", FIVE)):
        if not is_by_method:
            file.rename(file.with_name(f"sim_A_{number}.pdb"))  # a name with no job in it
    before = project.models("model_id", "ptm", "params")
    edit(project)
    assert len(before) == 5 and project.models("model_id", "ptm", "params") == before


def test_a_purge_takes_no_model_from_a_method_that_shares_some_with_another(tmp_path):
    project = small_study(tmp_path, BY_METHOD)
    best, *_ = job(project / "runs/all")
    project.models()
    project.put(f"runs/best/{best.name}", best.read_bytes())
    before = project.models("model_id", "method")
    shutil.rmtree(project / "runs/all")
    assert len(before) == 4 and project.models("model_id", "method") == before


def test_a_purged_jobs_coordinates_arrive_under_other_settings(project):
    job(project / "runs/a", FIVE, max_seq=16)
    before = project.models("model_id", "params")
    shutil.rmtree(project / "runs/a")
    job(project / "runs/b", FIVE, max_seq=32)
    assert depths(project) == {"16": 5, "32": 5}
    assert set(before) < set(project.models("model_id", "params"))


def test_a_removal_holds_under_another_spelling_and_in_a_copy(project):
    for rank in range(5):
        project.put(f"runs/a/ranked_{rank}.pdb", model_text(seed=rank))
    ids = project.models()
    project.remove([model_id for (model_id,) in ids[:2]])
    project.edit("'runs'", f"'{project / 'runs'}'")
    assert project.models() == ids[2:]
    shutil.copytree(project / "runs/a", project / "runs/copy/a")
    assert project.models() == ids[2:]


def test_a_removal_touches_no_rerun_no_earlier_run_and_no_equal_job(project):
    job(project / "runs/a", FIVE)
    first = project.models()
    job(project / "runs/a", FIVE, seed=1)
    second = set(project.models()) - set(first)
    project.remove([model_id for (model_id,) in second])
    n_earlier = len(list(project.folder.glob("runs/a/*.pdb"))) - 5
    assert len(project.models()) == n_earlier > 0
    retired = project.stored(tables.RETIRED_STRUCTURES)
    assert retired["is_removed"].sum() == 5
    job(project / "runs/a", FIVE, seed=2)
    assert len(set(project.models()) - set(first) - second) == 5

    for name in "xy":
        project.put(f"runs/{name}/ranked_0.pdb", model_text(seed=7))
    ids = dict(project.models("path", "model_id"))
    project.remove([ids.pop("runs/x/ranked_0.pdb")])
    assert dict(project.models("path", "model_id")) == ids


def test_side_files_that_cant_be_read_for_one_run_are_read_in_the_next(project, monkeypatch):
    job(project / "runs", max_seq=16)
    read_file = containers.read_file

    def refusing(path):
        if path.endswith(".json"):
            raise UnreadableFileError("permission denied")
        return read_file(path)

    with monkeypatch.context() as patch:
        patch.setattr(containers, "read_file", refusing)
        assert project.models("ptm", "params") == [(None, "{}")] * 3
    assert depths(project) == {"16": 3} and all(ptm for (ptm,) in project.models("ptm"))
    assert project.n_read == 0


def test_a_corrected_config_is_read_and_doubles_nothing(project, caplog):
    job(project / "runs/a", max_seq=16)
    shutil.make_archive(project / "runs/packed", "zip", project / "runs/a")
    ids = project.models()
    (project / "runs/a").rename(project / "runs/b")
    project.models()
    project.put("runs/b/config.json", '{"max_seq": 128}')
    assert (depths(project), project.models()) == ({"128": 3}, ids)
    assert "The settings of 3 models changed" in caplog.text


def test_one_exploded_frame_costs_only_itself(project, tmp_path):
    import mdtraj

    files = [str(project.put(f"../{n}.pdb", model_text(seed=n))) for n in range(10)]
    trajectory = mdtraj.load(files)
    trajectory.xyz[3, 5] = 5_000
    project.put("runs/topology.pdb", Path(files[0]).read_text())
    trajectory.save_xtc(str(project / "runs/samples.xtc"))
    query = "select frame, state is null from model_states order by frame"
    assert project.run().rows(query) == [(n, n == 4) for n in range(1, 11)]

    project.put("runs/broken/topology.pdb", model_text(seed=11))
    project.put("runs/broken/samples.xtc", b"junk")
    assert len(project.models()) == 10


def test_a_reader_that_sees_more_doubles_nothing_and_undoes_no_removal(project, monkeypatch):
    """The older reader stops after one frame, and gives it another trace and another setting."""
    for seed in (0, 2):
        ensemble = gemmi.Structure()
        for number in (1, 2):
            ensemble.add_model(model(seed=seed + number)[0]).num = number
        project.put(f"runs/a/{seed}.pdb", ensemble.make_pdb_string())
    with monkeypatch.context() as patch:
        patch.setattr("foldaudit.sources.predictors.finding.STRUCTURE_READER", 0)
        patch.setattr(reading, "header_metadata", lambda _: {"dropout": True, "rank": 7})
        patch.setattr(
            StructureFile,
            "models",
            lambda f: iter([(f.head, replace(f.first, coordinates=f.first.coordinates + 1))]),
        )
        project.models()
        (project / "runs/a").rename(project / "runs/b")
        (removed,), kept = project.models()
        project.remove([removed])
    monkeypatch.setattr(reading, "header_metadata", lambda _: {"dropout": False})
    rows = project.models("frame", "rank", "params")
    assert [(frame, params) for frame, _, params in rows] == [
        (n, '{"dropout":"false"}') for n in (1, 2, 2)
    ]
    assert kept in project.models() and {rank for _, rank, _ in rows} == {None}


def test_a_crystal_among_the_models_finds_no_state_for_the_method(project):
    project.put("runs/7xyz.pdb", pdb_entry("switched", seed=5))
    assert "nothing matches a target" in command("check", project.folder).stderr
    project.put("runs/model.pdb", model_text("native"))
    assert project.run().states() == {"native": 1}
    status, reason = project.outcome("runs/7xyz.pdb")
    assert status == "skipped" and "experiments = true" in reason
    project.write(project.text + entry(method="asks") + "experiments = true\n")
    assert project.models("method") == [("asks",), ("asks",), ("m",)] and project.n_read == 0


def test_a_crystal_in_a_file_of_models_is_listed_by_its_frame(project):
    computed = "EXPDTA    MOLECULAR DYNAMICS\n" + model_text(seed=1)
    project.put("runs/all.pdb", computed.encode() + pdb_entry("switched", seed=5))
    assert project.run().rows("select path, status, is_present from files order by path") == [
        ("runs/all.pdb", "ingested", True),
        ("runs/all.pdb#2", "skipped", True),
    ]
