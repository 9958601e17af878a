"""Two RfaH models as other programs write them, with the values that the clean files give."""

import pytest

from harness import Project, entry

A = ("autoinhibited", 0.737, 0.776, 4.863, 75.34)
B = ("active", 0.747, 0.559, 1.559, 89.39)
GEOMETRY_OF_A = (*A[:4], None)
RIGHT = {
    "frames_split_by_end": [A, B],
    "frames_in_two_blocks": [A, B],
    "dimer_split_by_gap": [A, B],
    "dimer_split_by_ter": [A, B],
    "four_letter_names": [A],
    "mixed_segids": [A],
    "plddt_only_in_table": [A],
    "zstd": [A],
    "missing_column": [A],
    "periodic_box_pdb": [GEOMETRY_OF_A],
    "periodic_box_xtc": [GEOMETRY_OF_A],
    "error_in_b_column": [GEOMETRY_OF_A],
    "inverted_plddt": [GEOMETRY_OF_A],
    "with the key": [A],
}
VALUES = """
    select s.state, tm_region, tm_chain_by_model, rmsd_region, mean_plddt
    from model_states s join model_scores c using (model_id, method, chain)
    where method = ? and reference_state = s.state order by s.frame, chain
"""


def study(folder, root, more=""):
    text = (root / "study.toml").read_text()
    text = text.replace('"refs/', f'"{root}/refs/').replace('"models/', f'"{root}/models/')
    return Project(folder, text + more)


@pytest.fixture(scope="module")
def rfah(data, tmp_path_factory):
    root = data / "user_files"
    keyed = entry(root / "models/inverted_plddt", "with the key", confidence="100-plddt")
    return study(tmp_path_factory.mktemp("user_files"), root, keyed).run()


@pytest.mark.parametrize("method", RIGHT)
def test_each_file_gives_the_right_values(rfah, method):
    # The published values have three decimals, and pLDDT two. xtc keeps coordinates to 0.01 Å.
    assert rfah.rows(VALUES, method) == [pytest.approx(row, abs=0.005) for row in RIGHT[method]]


def test_frames_are_models_and_a_dimer_is_one(rfah):
    counts = dict(rfah.rows("select method, count(distinct model_id) from model_states group by 1"))
    assert {m for m, count in counts.items() if count == 2} == {m for m in RIGHT if "frames" in m}


def test_an_inserted_domain_changes_nothing_in_the_region(rfah):
    ((state, tm_region, _, rmsd_region, _),) = rfah.rows(VALUES, "inserted_domain")
    assert (state, tm_region, rmsd_region) == pytest.approx((A[0], A[1], A[3]), abs=0.001)


def test_a_native_loop_does_not_pair_with_lysozyme(data, tmp_path):
    root = data / "user_files/fusion"
    project = study(tmp_path, root, "\n[pdb]\nfolders = ['pdb']\n")
    project.put("pdb/1aaa.pdb", "EXPDTA    X-RAY\n" + (root / "models/wild_type/m.pdb").read_text())
    query = "select rmsd_chain from model_scores where reference_state = 'inactive'"
    assert project.run().value(query) == pytest.approx(0, abs=1e-3)
    assert project.value("select identity from model_states") == 1
    assert project.value("select mutations from pdb_states") == []
