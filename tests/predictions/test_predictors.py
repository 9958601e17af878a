"""Each predictor's real output, pointed at as it is."""

import json
import zipfile

import pytest

from foldaudit.structures.parsing import read_structure_file
from foldaudit.structures.writing import to_gemmi
from harness import Project, entry

COUNTS = {
    "af2_monomer": 5,
    "af2_multimer": 5,
    "af2_ranked_only": 5,
    "af3_local": 25,
    "af3_server/ubiquitin_monomer": 5,
    "af3_server/fold_test_protein_arn_atp_mn.zip": 5,
    "afdb": 1,
    "boltz1": 25,
    "chai1": 25,
    "colabfold/beta_amyloid_dimer_cf_1.5.5": 40,
    "colabfold/ubiquitin_monomer": 5,
    "colabfold/zips/2qke_orig_default_colabfold_jul2022.result.zip": 5,
    "colabfold/zips/Rfah_3_recycles_default_colabfold.result.zip": 5,
    "esmfold": 1,
    "openfold": 1,
    "openfold3": 2,
    "protenix": 25,
}


@pytest.fixture(scope="module")
def predictors(data, tmp_path_factory):
    """A study with a target for every protein there: a shifted copy of its first model."""
    root = data / "predictors"
    project = Project(tmp_path_factory.mktemp("predictors"))
    with zipfile.ZipFile(root / "af3_server/fold_test_protein_arn_atp_mn.zip") as archive:
        zipped = project.put("zipped.cif", archive.read("fold_test_protein_arn_atp_mn_model_0.cif"))
    files = [
        zipped,
        *(data / f"af2_benchmark/data/clean_chains/{n}.pdb" for n in ("2qke_E", "6c6s_D")),
    ]
    folders = [
        "af2_monomer",
        "af2_ranked_only",
        "afdb",
        "boltz1",
        "esmfold",
        "openfold",
        "openfold3",
    ]
    folders += ["colabfold/beta_amyloid_dimer_cf_1.5.5", "bioemu/reference"]
    files += [
        min(f for f in (root / folder).rglob("*") if f.suffix in (".pdb", ".cif"))
        for folder in folders
    ]
    text = ""
    for number, file in enumerate(files):
        structure = read_structure_file(file).first
        moved = to_gemmi(structure.topology, structure.xyz + 1, structure.b_factors * 0)
        project.put(f"{number}.cif", moved.make_mmcif_document().as_string())
        state = f"{number}.cif:{next(iter(structure.chains))}"
        text += f"[targets.t{number}]\nstates = {{ a = '{state}' }}\n"
    text += "".join(entry(root / name, name) for name in [*COUNTS, "bioemu/P6*"])
    # One zip holds a distant relative of KaiB, which is scored only on a named target.
    project.write(
        text.replace("jul2022.result.zip'\nmethod", "jul2022.result.zip'\ntarget = 't1'\nmethod")
    )
    return project.run()


def models(project, method, order="path"):
    return project.records(
        f"select distinct on (model_id) * from model_states where method = ? order by {order}",
        method,
    )


@pytest.mark.parametrize("method", COUNTS)
def test_each_prediction_counts_once_with_plddt_on_one_scale(predictors, method):
    found = models(predictors, method)
    assert len(found) == COUNTS[method]
    assert all(20 < model["mean_plddt"] < 100 and model["state"] for model in found)


def test_nothing_real_is_rejected(predictors):
    assert predictors.rows("from files where status = 'rejected'") == []


@pytest.mark.parametrize(
    ("method", "weights", "filled"),
    [
        ("af2_monomer", "alphafold2-monomer", "network sample rank ptm"),
        ("af2_multimer", "alphafold2-multimer-v3", "network sample rank iptm ranking_score"),
        ("af2_ranked_only", None, "rank"),
        ("af3_local", None, "seed sample rank ptm iptm ranking_score"),
        ("af3_server/ubiquitin_monomer", "alphafold3", "seed rank ptm ranking_score"),
        ("af3_server/fold_test_protein_arn_atp_mn.zip", "alphafold3", "seed rank ptm iptm"),
        ("afdb", "alphafold2-monomer", "job"),
        ("boltz1", None, "seed rank ptm iptm ranking_score"),
        ("chai1", "chai-1", "seed sample ptm iptm ranking_score"),
        (
            "colabfold/beta_amyloid_dimer_cf_1.5.5",
            "alphafold2-multimer-v3",
            "seed rank network ptm iptm",
        ),
        (
            "colabfold/zips/Rfah_3_recycles_default_colabfold.result.zip",
            "alphafold2-monomer",
            "rank network ptm",
        ),
        ("esmfold", "esmfold", "mean_plddt"),
        ("openfold", None, "network is_relaxed"),
        ("openfold3", "openfold3", "seed sample"),
        ("protenix", "protenix", "seed rank ptm iptm ranking_score"),
    ],
)
def test_what_is_taken_from_names_and_side_files(predictors, method, weights, filled):
    for model in models(predictors, method):
        assert model["weights"] == weights
        assert [column for column in filled.split() if model[column] is None] == []


def test_values_are_those_of_the_side_files(predictors, data):
    best = models(predictors, "af2_monomer", "rank")[0]
    ranking = json.loads((data / "predictors/af2_monomer/TEST/ranking_debug.json").read_text())
    assert (best["rank"], best["network"], best["ptm"]) == (
        1,
        2,
        ranking["ptm"]["model_2_ptm_pred_0"],
    )
    assert best["mean_plddt"] == pytest.approx(ranking["plddts"]["model_2_ptm_pred_0"], abs=0.01)
    dimer = models(predictors, "colabfold/beta_amyloid_dimer_cf_1.5.5", "rank")
    assert [model["is_relaxed"] for model in dimer] == [True] * 5 + [False] * 35
    assert {"max_seq": "508", "templates": "false", "dropout": "false"}.items() <= dimer[0][
        "params"
    ].items()
    assert models(predictors, "openfold")[0]["params"] == {"templates": "true"}
    for method in ("af3_local", "afdb"):
        assert all(each["params"] == {"templates": "true"} for each in models(predictors, method))
    assert len({model["seed"] for model in models(predictors, "boltz1")}) == 5


def test_both_chains_of_a_dimer_are_scored_and_share_its_weight(predictors):
    weights = predictors.column("select weight from model_states where method = 'af2_multimer'")
    assert weights == [0.5] * 10


def test_templates_and_repeats_are_listed_and_not_counted(predictors):
    query = "select status, count(*) from files where path like ? group by status"
    assert predictors.rows(query, "%.zip/templates/%") == [("skipped", 4)]
    assert predictors.rows(query, "%af2_monomer%ranked_%") == [("copy", 10)]
    assert predictors.rows(query, "%1.c_model.cif") == [("copy", 1)]


def test_a_trajectory_gives_its_frames_without_the_topology(predictors, data):
    import mdtraj

    stem = data / "predictors/bioemu/P62593_3e6631cb"
    frames = models(predictors, "bioemu/P6*")
    assert len(frames) == mdtraj.load(f"{stem}.xtc", top=f"{stem}.pdb").n_frames
    assert all(frame["mean_plddt"] is None and frame["state"] for frame in frames)
    assert "topology" in predictors.outcome(f"{stem}.pdb")[1]
