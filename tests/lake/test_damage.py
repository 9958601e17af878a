"""Damage, backups and mistakes cost no model, and each says how it is mended."""

import shutil

import pytest

from foldaudit._base.errors import UserError
from foldaudit.lake import tables
from foldaudit.lake.store import Lake
from foldaudit.lake.verification import verify_lake
from harness import command, entry, job, model_text, results, small_study


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    project = small_study(tmp_path_factory.mktemp("published"))
    job(project / "runs/a")
    return project.run()


@pytest.fixture
def run(published, tmp_path):
    return published.copy_to(tmp_path / "study")


def last_part(project, table):
    return project.lake / Lake(project.lake).parts(table)[-1].path


def garble(file):
    data = file.read_bytes()
    file.write_bytes(data[:4] + bytes(len(data) // 2) + data[4 + len(data) // 2 :])
    return file


def test_a_second_study_is_refused_a_lake_that_the_first_still_uses(tmp_path):
    first, second = (small_study(tmp_path / name) for name in "ab")
    for seed, project in enumerate((first, second)):
        project.write(f"lake = '../lake'\n{project.text}")
        project.put("runs/ranked_0.pdb", model_text(seed=seed))
        project.lake = tmp_path / "lake"
    models = first.models()
    shutil.rmtree(first / "runs")
    with pytest.raises(UserError, match=r"belongs to .*a/study\.toml"):
        second.models()
    first.folder = first.folder.rename(tmp_path / "moved")
    assert first.models() == models


def test_an_older_backup_copied_over_the_lake_loses_no_newer_model(run, tmp_path):
    backup = shutil.copytree(run.lake, tmp_path / "backup")
    job(run / "runs/b", seed=1, max_seq=16)
    newer = results(run.run())
    shutil.rmtree(run / "runs/b")
    shutil.copytree(backup, run.lake, dirs_exist_ok=True)
    assert results(run.run())["model_states"] == newer["model_states"]


@pytest.mark.parametrize("path", ["rnus", "runs/*/b", "runs/{depth}/*.cif"])
def test_a_mistyped_path_is_an_error_and_the_warehouse_stays(run, path):
    warehouse = (run.lake / "warehouse.duckdb").read_bytes()
    run.write(run.text + entry(path, "other"))
    with pytest.raises(UserError, match=r"nothing is at .* on disk or in the lake"):
        run.run()
    assert (run.lake / "warehouse.duckdb").read_bytes() == warehouse


def test_an_emptied_reference_is_named_and_the_lakes_copy_is_used(run, caplog):
    before = results(run)
    run.put("references/sim_A_native.pdb", "")
    assert results(run.run()) == before
    assert "sim_A_native.pdb: the file is empty. Using the lake's copy" in caplog.text


def test_a_run_goes_on_past_damage_to_what_it_can_make_again(run):
    before = results(run)
    shutil.rmtree(run / "runs")
    last_part(run, tables.MODELS).unlink()
    for table in (tables.CHAINS, tables.MEASUREMENTS, tables.ALIGNMENTS, tables.FILE_LEDGER):
        garble(last_part(run, table))
    result = command("run", run.folder)
    assert result.returncode == 0 and "to be made again: tables/alignments" in result.stderr
    assert results(run)["model_scores"] == before["model_scores"]
    assert verify_lake(run.lake)[1] == {}


@pytest.mark.parametrize("table", [tables.STRUCTURES, tables.SIGHTINGS], ids=lambda t: t.name)
def test_damage_to_what_was_read_stops_a_run_and_verify_offers_the_way_back(run, table):
    before, file = results(run), garble(last_part(run, table))
    run.put("runs/empty.pdb", "")
    refused = command("run", run.folder)
    assert refused.returncode == 2 and file.name in refused.stderr and "verify" in refused.stderr
    verified = command("verify", run.folder)
    assert (verified.returncode, verified.stdout) == (1, f"altered: {file}\n")
    assert "--repair" in verified.stderr and "still on disk are read again" in verified.stderr
    assert command("verify", run.folder, "--repair").returncode == 0
    assert results(run.run())["model_states"] == before["model_states"]
    assert verify_lake(run.lake)[1] == {} and list(run.lake.glob(f"damaged/*{file.name}"))


def test_a_repair_lists_what_it_lost_and_a_backups_file_brings_it_back(run):
    models, file = run.models(), last_part(run, tables.STRUCTURES)
    backup = file.read_bytes()
    shutil.rmtree(run / "runs")
    file.unlink()
    assert command("verify", run.folder, "--repair").returncode == 0 and run.models() == []
    assert run.stored(tables.FILES)["reason"].str.contains("damaged").sum() == 3
    file.write_bytes(backup)
    assert run.models() == models
