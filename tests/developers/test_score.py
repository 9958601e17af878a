"""`foldaudit.score` gives what a run does."""

import doctest
import subprocess
import sys
from collections import Counter

import mdtraj
import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import foldaudit
from foldaudit._base.errors import UserError
from foldaudit.structures.parsing import read_structure_file
from harness import Project, entry, job, model_text, small_protein, small_study

CLEAN = "af2_benchmark/data/clean_chains"
REAL = {
    "RfaH": (
        "rfah_cfrandom/output_files/*/*.pdb",
        f"{CLEAN}/6c6s_D.pdb",
        f"{CLEAN}/2oug_C.pdb",
        "115-162",
        (65, 33, 102),
    ),
    "KaiB": (
        "kaib_afcluster/preds_3r/*",
        f"{CLEAN}/2qke_E.pdb",
        f"{CLEAN}/5jyt_A.pdb",
        "51-95",
        (60, 34, 235),
    ),
    "Hsp90": (
        "pdb/hsp90/*",
        "pdb/references/2QFO.pdb",
        "pdb/references/2WI7.pdb",
        "106-110",
        (22, 34, 9),
    ),
}


@pytest.fixture(scope="module")
def simulated(tmp_path_factory):
    project = small_study(tmp_path_factory.mktemp("score"))
    files = job(project / "runs")
    chains = [read_structure_file(file).first.chains["A"] for file in files]
    xyz = np.stack([chain.structure.xyz[chain.backbone_atoms] for chain in chains])
    states = {name: project / f"references/sim_A_{name}.pdb" for name in ("native", "switched")}
    return project, files, xyz, states


def scored(models, states, **keys):
    return foldaudit.score(
        models, states, **{"sequence": small_protein().chain.sequence, "region": "41-80"} | keys
    )


@pytest.mark.parametrize("name", REAL)
def test_the_states_and_scores_of_a_run(data, tmp_path, name):
    pattern, first, second, region, counts = REAL[name]
    states = {"a": data / first, "b": data / second}
    files = [file for file in sorted(data.glob(pattern)) if "2ygf" not in file.name.lower()]
    frame = foldaudit.score(files, states, region=region)
    assert Counter(frame["state"]) == dict(zip(("a", "b", "other"), counts, strict=True))
    text = (
        f"[targets.t]\nregion = '{region}'\nstates = {{ a = '{states['a']}', b = '{states['b']}' }}"
    )
    some = [file for file in files[:: len(files) // 20] if file.name[:4] not in ("2qfo", "2wi7")]
    entries = (entry(file) + "experiments = true\n" for file in some)
    project = Project(tmp_path, text + "".join(entries)).run()
    query = """
        select path, chain, state, progress, tm_region, rmsd_chain, rmsd_segment
        from model_states inner join model_scores using (path, chain) where reference_state = 'b' order by all
    """
    columns = "path", "chain", "state", "progress", "tm_region_b", "rmsd_chain_b", "rmsd_segment_b"
    own = (
        frame.filter(pl.col("path").is_in(list(map(str, some)))).select(columns).sort("path").rows()
    )
    assert len(own) > 18 and own == [pytest.approx(row) for row in project.rows(query)]


def test_arrays_of_every_sort(simulated):
    _, files, xyz, states = simulated

    class Tensor:
        def __array__(self, dtype=None, copy=None):
            return xyz

    class Capsule:
        __dlpack__, __dlpack_device__ = xyz.__dlpack__, xyz.__dlpack_device__

    expected = foldaudit.score(files, states, region="41-80")
    assert expected["state"].to_list() == ["native", "switched", "other"]
    unlike = ["path", "frame", "is_physical"]  # only the files have side chains that can clash
    for models in (
        xyz,
        xyz.astype("f4"),
        xyz.tolist(),
        iter(xyz),
        memoryview(xyz),
        Tensor(),
        Capsule(),
        np.asfortranarray(xyz),
    ):
        assert_frame_equal(scored(models, states).drop(unlike), expected.drop(unlike))
    columns = "state", "tm_region_native", "tm_chain_switched"
    assert scored(xyz[:, :, 1], states).select(columns).equals(expected.select(columns))
    assert scored(xyz[1], states)["state"].to_list() == ["switched"]
    assert scored(xyz[:0], states).schema == expected.schema == scored([], states).schema


def test_failed_models_keep_their_rows_in_order(simulated, monkeypatch):
    *_, xyz, states = simulated
    monkeypatch.setattr("foldaudit.scoring.frames._MODELS_AT_A_TIME", 4)
    models = np.stack([xyz[1], xyz[0] * np.nan, xyz[1], xyz[0] / 10, xyz[0] * 1e7, xyz[0]])
    frame = scored(models, states)
    assert frame["state"].to_list() == ["switched", None, "switched", None, None, "native"]
    assert frame["model"].to_list() == list(range(6))
    assert frame["unscored_reason"].is_null().equals(frame["state"].is_not_null())


def test_files_of_every_sort(simulated):
    project, files, _, states = simulated
    mdtraj.load(list(map(str, files[:2]))).save(project / "topology.pdb")
    mdtraj.load(project / "topology.pdb").save(project / "frames.xtc")
    other = project.put("other.pdb", model_text(protein=small_protein("M")))
    paths = [
        project / "frames.xtc",
        project.put("empty.pdb", ""),
        other,
        project / "gone.pdb",
        project / "topology.pdb",
    ]
    frame = foldaudit.score(paths, states)
    assert frame["frame", "state"].rows() == [
        (1, "native"),
        (2, "switched"),
        (None, None),
        (1, None),
        (None, None),
        (1, "native"),
        (2, "switched"),
    ]
    assert [reason[:15] for reason in frame["unscored_reason"].drop_nulls()] == [
        "the file is emp",
        "another protein",
        "can't be read: ",
    ]


def test_states_are_read_once_and_again_when_they_change(simulated, tmp_path, monkeypatch):
    *_, xyz, states = simulated
    own = {"x": tmp_path / "x.pdb"}
    own["x"].write_bytes(states["native"].read_bytes())
    assert scored(xyz[0], own)["state"][0] == "x"
    with monkeypatch.context() as patch:
        patch.setattr("foldaudit.scoring.states.resolve_targets", None)
        assert scored(xyz[1], own)["state"][0] == "other"
    own["x"].write_bytes(states["switched"].read_bytes() + b"\n")
    assert scored(xyz[1], own)["state"][0] == "x"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"sequence": None}, "needs its `sequence`"),
        ({"sequence": "MKT"}, r"shape \(3, 80, 4, 3\)"),
        ({"sequence": "PW" * 40}, "not related"),
        ({"region": "70-300"}, "no residue 300"),
        ({"kind": "lop"}, "Did you mean 'loop'"),
    ],
)
def test_a_mistake_is_named(simulated, keys, message):
    with pytest.raises(UserError, match=message):
        scored(*simulated[2:], **keys)


def test_beta_carbons_are_not_taken_for_oxygens(simulated):
    chain = small_protein().chain
    atoms = [[chain.find_atom(i, name) for name in ("N", "CA", "C", "CB")] for i in range(80)]
    with pytest.raises(UserError, match="must be O"):
        scored(chain.structure.xyz[atoms], simulated[3])


def test_the_example_runs_with_no_lake_and_no_dagster(tmp_path):
    assert doctest.DocTestFinder().find(foldaudit.score)[0].examples
    code = "import doctest, sys, foldaudit; sys.exit(doctest.testmod(foldaudit).failed or 'dagster' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    assert not list(tmp_path.iterdir())


def test_an_atom_that_is_masked_with_zeros_is_not_scored_as_real(tmp_path):
    protein = small_protein()
    protein.write_references(tmp_path)
    states = {state: tmp_path / f"references/sim_A_{state}.pdb" for state in protein.states}
    backbone = protein.chain.structure.xyz[protein.chain.backbone_atoms]
    centred, masked = backbone - backbone[0, 1], backbone.copy()
    masked[-1, 3] = 0
    scores = foldaudit.score([centred, masked], states, sequence=protein.chain.sequence)
    assert scores["state"].unique(maintain_order=True).to_list() == ["native", None]
    assert "masked" in scores["unscored_reason"][-1]
