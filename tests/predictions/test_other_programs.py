"""Layouts that are known from the predictors' sources, trajectories, and the `confidence` key."""

import ctypes
import gzip
import json
import shutil

import mdtraj
import numpy as np
import pytest

from foldaudit.lake import tables
from foldaudit.sources.predictors.reading import read_models
from harness import command, entry, model, model_text, small_study
from structures.pdb_lines import atoms, with_b

SCORES = json.dumps({"ptm": 0.75, "ranking_confidence": 0.5})
STATES = ["native", "switched", "native"]
UNREAD = {
    "a.h5": b"",
    "a.pdb.bz": b"",
    "a.xml": b'<?xml version="1.0"?>\n<PDBx:datablock datablockName="1ABC">',
    "a.json.gz": gzip.compress(model().make_mmcif_document().as_json(mmjson=True).encode()),
}


def cif(seed):
    return model(seed=seed).make_mmcif_document().as_string()


def save_frames(file, states=STATES, noise=0.0, box=None):
    """Write a trajectory and its topology. With a box, in nm, every atom is put inside it."""
    file.parent.mkdir(parents=True, exist_ok=True)
    file.with_suffix(".pdb").write_text(model_text())
    first = mdtraj.load(str(file.with_suffix(".pdb")))
    sites = (model(state, seed)[0].all() for seed, state in enumerate(states))
    xyz = np.array([[site.atom.pos.tolist() for site in each] for each in sites]) / 10
    xyz += np.random.default_rng(0).normal(0, noise, xyz.shape)
    frames = mdtraj.Trajectory((xyz - xyz[0, 0]) % box if box else xyz, first.topology)
    if box:
        frames.unitcell_vectors = np.tile(np.eye(3) * box, (len(xyz), 1, 1))
    frames.save(str(file))


@pytest.fixture(scope="module")
def layouts(tmp_path_factory):
    project = small_study(
        tmp_path_factory.mktemp("layouts"), "[[predictions]]\npath = 'r/{method}'\n"
    )
    for seed, folder in ((1, "pred-1-1"), (2, "pred-1-2"), (2, "rank1"), (1, "rank2")):
        project.put(f"r/helix/j/j-{folder}/predicted_structure.cif", cif(seed))
        project.put(f"r/helix/j/j-{folder}/all_results.json", SCORES)
    project.put("r/afsample/unrelaxed_model_1_ptm_pred_1_nodropout.pdb", model_text(seed=3))
    project.put("r/afsample/result_model_1_ptm_pred_1_nodropout.pkl.json", SCORES)
    name = "model_2_multimer_v3_pred_7"
    project.put(f"r/massive/ranked_1_unrelaxed_{name}.pdb", model_text(seed=4))
    project.put("r/massive/ranking_ptm.json", json.dumps({"ptm": {name: 0.75}, "order": [name]}))
    project.put("r/intelli/j_seed-42_sample-0.cif", cif(5))
    project.put("r/intelli/j_seed-42_sample-0_summary_confidences.json", SCORES)
    project.put("r/protenix/j_sample_1.cif", cif(6))
    project.put("r/protenix/j_summary_confidence_sample_1.json", SCORES)
    project.put("r/af3/j/seed-1_sample-0/j_seed-1_sample-0_model.cif", cif(7))
    project.put("r/af3/j/j_data.json", json.dumps({"sequences": [{"protein": {"templates": []}}]}))
    project.put(
        "r/rosetta/model_1.crderr.pdb", "\n".join([*with_b(atoms(8), lambda b: b / 100), ""])
    )
    exploded = model_text(seed=9).replace(atoms(9)[0][30:38], "     nan")
    project.put("r/cat/all.pdb", exploded + model_text(seed=10) + model_text(seed=11))
    for suffix in ("xtc", "trr", "dcd"):
        save_frames(project / f"r/{suffix}/run.{suffix}", box=7)
    whole = (project / "r/dcd/run.dcd").read_bytes()
    project.put("r/dcd/cut.dcd", whole[:-100])
    project.put("r/dcd/cut.pdb", model_text())
    project.put("r/dcd/joined.dcd", whole * 2)
    project.put("r/dcd/joined.pdb", model_text())
    save_frames(project / "r/bioemu/samples.xtc")
    save_frames(project / "r/bioemu/samples_sidechain_rec.xtc", noise=0.002)
    save_frames(project / "r/bioemu/samples_md_equil.xtc", STATES[1:], noise=0.03)
    save_frames(project / "r/gromacs/md.xtc", STATES[:2])
    save_frames(project / "r/gromacs/md.trr", noise=0.001)
    save_frames(project / "r/gromacs/md.dcd", ["switched"])
    for name, content in UNREAD.items():
        project.put(f"r/unread/{name}", content)
    project.put("r/unread/input.json", json.dumps({"data_dir": {"a": 1}}))
    project.put("r/unread/system.xml", "<?xml version='1.0'?><System/>")
    shutil.make_archive(project / "r/unread", "zip", project / "r/unread")
    project.write(project.text + entry("r/bioemu/samples_md_equil.*", "equilibrated"))
    return project.run()


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("afsample", {"ptm": 0.75, "params": {"dropout": "false"}}),
        ("massive", {"ptm": 0.75, "rank": 2, "job": None, "weights": "alphafold2-multimer-v3"}),
        ("intelli", {"ptm": 0.75, "seed": 42, "rank": None, "weights": None}),
        ("protenix", {"ptm": 0.75, "rank": 2, "weights": "protenix-unspecified"}),
        ("af3", {"params": {"templates": "false"}, "weights": None}),
        ("rosetta", {"mean_plddt": None, "state": "native"}),
    ],
)
def test_what_is_taken(layouts, method, expected):
    (row,) = layouts.records("from model_states where method = ?", method)
    assert {name: row[name] for name in expected} == expected


def test_helixfolds_rank_folders_are_copies_that_give_the_rank(layouts):
    query = "select sample, rank, ptm from model_states where method = 'helix' order by sample"
    assert layouts.rows(query) == [(1, 2, 0.75), (2, 1, 0.75)]
    assert layouts.outcome("r/helix/j/j-rank1/predicted_structure.cif")[0] == "copy"


def test_a_bad_first_model_costs_no_other(layouts):
    query = "select frame, unscored_cause from model_states where method = 'cat' order by frame"
    assert layouts.rows(query) == [(1, "impossible"), (2, None), (3, None)]


@pytest.mark.parametrize("method", ["xtc", "trr", "dcd", "bioemu"])
def test_a_trajectorys_frames_are_whole_and_count_once(layouts, method):
    query = "select state from model_states where method = ? order by frame"
    assert layouts.column(query, method) == STATES


def test_a_cut_dcd_is_rejected(layouts):
    assert "2 of its 3 frames" in layouts.outcome("r/dcd/cut.dcd")[1]


def test_joined_dcds_are_rejected(layouts):
    assert layouts.outcome("r/dcd/joined.dcd")[1].startswith("several DCD files")


def test_reading_a_dcd_prints_nothing(layouts, capfd):
    assert len(list(read_models(str(layouts / "r/dcd/run.dcd")))) == 3
    ctypes.CDLL(None).fflush(None)
    assert capfd.readouterr().out == ""


def test_one_run_in_two_formats_counts_by_its_longer_file(layouts):
    assert layouts.outcome("r/gromacs/md.xtc") == ("copy", "the same samples as r/gromacs/md.trr")
    # The DCD starts elsewhere, so it is another run.
    query = "select path, count(*) from model_states where method = 'gromacs' group by all"
    assert dict(layouts.rows(query)) == {"r/gromacs/md.trr": 3, "r/gromacs/md.dcd": 1}


@pytest.mark.parametrize("folder", ["r/unread/", "r/unread.zip/"])
def test_formats_that_we_do_not_read_are_listed_and_side_files_are_not(layouts, folder):
    query = "select reason from files where starts_with(path, ?) order by path"
    reasons = [reason.split(",")[0] for reason in layouts.column(query, folder)]
    assert reasons == ["HDF5", "mmJSON", "packed as .pdb.bz", "PDBML"]


def test_bioemus_later_trajectories_are_copies_unless_a_method_has_only_them(layouts):
    copy = ("copy", "the same samples as r/bioemu/samples.xtc")
    assert layouts.outcome("r/bioemu/samples_sidechain_rec.xtc") == copy
    assert layouts.value("select count(*) from model_states where method = 'equilibrated'") == 2


def test_confidence_can_change_after_a_purge_and_its_structures_go_with_a_removal(project):
    lines = atoms()
    project.put("runs/m.pdb", "\n".join([*with_b(lines, lambda b: 100 - b), ""]))
    model_id = project.run().value("select model_id from model_states")
    n_stored = len(project.stored(tables.STRUCTURES))
    shutil.rmtree(project / "runs")
    project.write(project.text + "confidence = '100-plddt'\n")
    plddt = np.mean([float(line[60:66]) for line in lines if line[12:16] == " CA "])
    found = project.run().rows("select model_id, mean_plddt from model_states")
    assert found == [(model_id, pytest.approx(plddt))]
    assert command("remove", project.folder, "from model_states", "--yes").returncode == 0
    assert len(project.stored(tables.STRUCTURES)) == n_stored - 1
