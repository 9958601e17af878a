import gzip
import shutil
import tarfile
import zipfile

import gemmi
import pytest

from harness import entry, job, model, model_text, relaxed, small_protein, small_study

NAME = "j_{}alphafold2_ptm_model_1_seed_00{}.pdb"


def ids(project):
    return sorted(project.column("select model_id from model_states"))


def test_a_prediction_keeps_its_id_when_it_is_ranked_relaxed_and_moved(project):
    file = project.put("runs/a/" + NAME.format("unrelaxed_", 0), model_text())
    first = ids(project.run())
    file.rename(file.with_name(NAME.format("unrelaxed_rank_001_", 0)))
    assert (ids(project.run()), project.n_measured, project.statuses()) == (
        first,
        0,
        {"ingested": 1},
    )
    project.put("runs/a/" + NAME.format("relaxed_rank_001_", 0), relaxed(model_text()))
    assert (ids(project.run()), project.statuses()) == (first, {"ingested": 1, "copy": 1})
    (project / "runs/a").rename(project / "runs/b")
    assert (ids(project.run()), project.n_measured) == (first, 0)
    assert project.rows("select path[:7], rank, is_relaxed from model_states") == [
        ("runs/b/", 1, True)
    ]


def test_a_folder_that_moves_away_and_back_changes_its_labels_each_time(tmp_path):
    project = small_study(tmp_path, "[[predictions]]\npath = 'runs/{method}'")
    job(project / "runs/a")
    project.run()
    for old, new in ("ab", "ba"):
        (project / "runs" / old).rename(project / "runs" / new)
        assert project.run().column("select method from model_states") == [new] * 3


def test_a_renamed_file_of_no_known_layout_is_the_same_prediction(project):
    file = project.put("runs/x.pdb", model_text())
    first = ids(project.run())
    file.rename(file.with_name("y.pdb"))
    assert (ids(project.run()), project.column("select path from files")) == (first, ["runs/y.pdb"])


@pytest.mark.parametrize(
    "names",
    [
        [NAME.format("unrelaxed_", 0), NAME.format("unrelaxed_", 1)],
        [NAME.format("unrelaxed_", 0), "k" + NAME.format("unrelaxed_", 0)],
        ["x.pdb", "y.pdb"],
        ["a/unrelaxed_model_1.pdb", "b/unrelaxed_model_1.pdb"],
        ["seed_1/pred.model_idx_0.pdb", "seed_2/pred.model_idx_0.pdb"],
    ],
)
def test_two_seeds_or_jobs_with_equal_coordinates_are_two_predictions(project, names):
    for name in names:
        project.put(f"runs/{name}", model_text())
    assert project.run().n_models() == 2


def test_equal_jobs_are_a_copy_unless_their_settings_differ(project):
    job(project / "runs/a", max_seq=16)
    shutil.copytree(project / "runs/a", project / "runs/backup")
    project.put(
        f"runs/best/{min((project / 'runs/a').glob('*.pdb')).name}",
        min((project / "runs/a").glob("*.pdb")).read_bytes(),
    )
    assert project.run().statuses() == {"ingested": 3, "copy": 4}
    job(project / "runs/deeper", max_seq=32)
    assert project.run().n_models() == 6


def test_one_model_in_several_formats_is_one_and_two_under_one_stem_are_two(project):
    project.put("runs/x.pdb", model_text())
    project.put("runs/x.pdb.gz", gzip.compress(model_text().encode()))
    project.put("runs/x.cif", model().make_mmcif_document().as_string())
    project.put("runs/x.ent", model_text("switched"))
    assert project.run().states() == {"native": 1, "switched": 1}


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar"])
def test_an_archive_and_its_unpacked_folder_hold_the_same_models(project, tmp_path, kind):
    job(tmp_path / "job")
    (project / "runs").mkdir()
    shutil.make_archive(project / "runs/packed", kind, tmp_path / "job")
    query = "select model_id, state, ptm, params from model_states order by model_id"
    packed = project.run().rows(query)
    assert len(packed) == 3 and all(ptm and params for _, _, ptm, params in packed)
    shutil.copytree(tmp_path / "job", project / "runs/unpacked")
    assert project.run().rows(query) == packed
    next((project / "runs").glob("packed*")).unlink()
    assert project.run().rows(query) == packed


def test_a_zip_of_zips_and_placeholders_inside_it(tmp_path):
    project = small_study(tmp_path / "study", entry("all.zip/depth_{depth}"))
    job(tmp_path / "job")
    with zipfile.ZipFile(project / "all.zip", "w") as outer:
        outer.write(
            shutil.make_archive(tmp_path / "inner", "zip", tmp_path / "job"), "depth_8/x.zip"
        )
    assert project.run().column("select params['depth'] from model_states") == ["8"] * 3


def test_a_trajectory_in_a_tar_finds_a_topology_that_comes_after_it(project, tmp_path):
    import mdtraj

    for seed, state in enumerate(["native", "switched"]):
        (tmp_path / f"{seed}.pdb").write_text(model_text(state, seed))
    mdtraj.load([str(tmp_path / f"{seed}.pdb") for seed in (0, 1)]).save_xtc(
        str(tmp_path / "x.xtc")
    )
    (project / "runs").mkdir()
    with tarfile.open(project / "runs/bioemu.tar", "w") as archive:
        archive.add(tmp_path / "x.xtc", "samples.xtc")
        archive.add(tmp_path / "0.pdb", "topology.pdb")
    assert project.run().column("select state from model_states order by frame") == [
        "native",
        "switched",
    ]


def test_ranked_files_are_copies_unless_they_are_all_there_is(project):
    for rank in range(3):
        project.put(f"runs/ranked_{rank}.pdb", model_text(seed=rank))
    assert project.run().n_models() == 3
    project.put("runs/relaxed_model_1.pdb", model_text(seed=0))
    assert project.run().n_models() == 3
    for network in (2, 3):  # what the ranked ones were relaxed from
        project.put(f"runs/unrelaxed_model_{network}.pdb", relaxed(model_text(seed=network - 1)))
    assert project.run().statuses() == {"ingested": 3, "copy": 3}
    project.put("runs/ranked_3.pdb", model_text(seed=9))
    assert project.run().n_models() == 4


def test_a_ranking_file_leads_a_relaxed_ranked_file_to_its_model(project):
    project.put("runs/ranking_debug.json", '{"order": ["model_2", "model_1"]}')
    for network in (1, 2):
        project.put(f"runs/unrelaxed_model_{network}.pdb", model_text(seed=network))
        project.put(f"runs/ranked_{2 - network}.pdb", relaxed(model_text(seed=network)))
    assert project.models("network", "rank") == [(1, 2), (2, 1)]


def test_snapshots_enter_no_rate_and_the_last_stands_in_for_a_missing_model(project):
    stem = "runs/" + NAME.format("unrelaxed_", 0).removesuffix(".pdb")
    project.put(f"{stem}.r0.pdb", model_text("switched"))
    project.put(f"{stem}.r1.pdb", model_text("other"))
    assert project.run().states() == {"other": 1}
    project.put(f"{stem}.pdb", model_text("native"))
    assert (project.run().states(), project.states("recycle_states")) == (
        {"native": 1},
        {"switched": 1, "other": 1},
    )


def test_a_file_with_many_models(project):
    ensemble = gemmi.Structure()
    for number, state in enumerate(["native", "switched", "native"], start=1):
        ensemble.add_model(model(state, number)[0]).num = number
    project.put("runs/many.pdb", ensemble.make_pdb_string())
    assert project.run().states() == {"native": 2, "switched": 1}
    project.put("runs/many.pdb", model_text("other"))
    assert project.run().states() == {"other": 1}


def test_a_model_belongs_to_each_method_that_lists_it_and_to_each_once(tmp_path):
    entries = (
        entry("runs", "a") + entry("runs/x", "a", target="SIM_a") + entry(tmp_path / "runs", "b")
    )
    project = small_study(tmp_path, entries)
    job(project / "runs/x")
    assert project.run().rows("select method, n_models from target_success order by 1") == [
        ("a", 3),
        ("b", 3),
    ]


def test_the_targets_chains_are_found_among_partners(project):
    complex_ = model(protein=small_protein("B"))
    for name, state in (("X", "native"), ("y", "switched")):
        chain = model(state)[0][0]
        chain.name = name
        complex_[0].add_chain(chain)
    project.put("runs/complex.pdb", complex_.make_pdb_string())
    assert project.run().rows("select chain, state from model_states order by 1") == [
        ("X", "native"),
        ("y", "switched"),
    ]


def test_a_named_target_takes_a_homolog_and_no_unrelated_chain(tmp_path):
    from foldaudit.simulation.conformers import real_chain
    from foldaudit.simulation.proteins import fold_switcher

    project = small_study(tmp_path, entry("runs/{target}") + entry("runs", "by sequence"))
    project.put("runs/sim_a/homolog.pdb", model_text(protein=small_protein("C")))
    project.put(
        "runs/sim_a/unrelated.pdb",
        model_text(protein=fold_switcher("x", real_chain("7ok9", "A", 80))),
    )
    project.put("runs/typo/own.pdb", model_text())
    rows = project.run().rows(
        "select method, parse_filename(path), identity < 0.5 from model_states order by 1"
    )
    assert rows == [("by sequence", "own.pdb", False), ("m", "homolog.pdb", True)]
    assert project.outcome("runs/sim_a/unrelated.pdb")[0] == "skipped"


def test_side_files_that_arrive_change_or_go(project):
    (file,) = job(project / "runs", ["native"], max_seq=16)
    scores = next(file.parent.glob("*_scores_*"))
    scores.write_text('{"ptm": 0.5, "pae": [[')
    settings = "select ptm, params['max_seq'] from model_states"
    assert project.run().rows(settings) == [(None, "16")]
    scores.write_text('{"ptm": 0.5, "iptm": NaN}')
    assert project.run().rows(settings) == [(0.5, "16")]
    scores.unlink()
    (project / "runs/config.json").unlink()
    assert (project.run().rows(settings), project.n_measured) == ([(0.5, "16")], 0)
