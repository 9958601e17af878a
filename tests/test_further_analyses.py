"""The first paper's remaining analyses, on its own data."""

import gemmi
import numpy as np
import pytest
from scipy.stats import binomtest

from foldaudit._base.errors import UserError
from foldaudit.contacts import compare_contacts
from foldaudit_dashboards.contact_map import contact_map
from harness import Project, entry, model_text, pdb_entry
from views.handwritten import Scores


def test_distances_and_b_factors_are_those_of_a_plain_script(project):
    project.edit('kind = "fold"', 'distances = { span = ["70:CB", 5] }')
    project.write(project.text + "[pdb]\nfolders = ['pdb']\n")
    files = (
        project.put("runs/x.pdb", model_text("switched")),
        project.put("pdb/1aaa.pdb", pdb_entry()),
    )
    chains = [gemmi.read_structure(str(file))[0][0] for file in files]
    expected = [chain[69]["CB"][0].pos.dist(chain[4]["CA"][0].pos) for chain in chains]
    assert project.run().column(
        "select distance from residue_distances order by method"
    ) == pytest.approx(expected)
    b_factors = np.array([residue["CA"][0].b_iso for residue in chains[1]])
    z = (b_factors - b_factors.mean()) / b_factors.std()
    (row,) = project.rows(
        "select region_b_score, rest_b_score, region_flexible_share from flexibility"
    )
    assert row == pytest.approx((z[40:].mean(), z[:40].mean(), (z[40:] >= 2).mean()), abs=1e-6)
    project.edit("70:CB", "70:ZZ")
    with pytest.raises(UserError, match="has no atom ZZ"):
        project.run()


def test_selection_against_a_state_gives_the_papers_p_value():
    scores = Scores()
    for number in range(92):
        scores.model(
            "fold1" if number < 53 else "other",
            target=str(number),
            plddt=[90 if number < 37 else 50],
        )
    selection = "tier = 'high' and top_k = 'all' and ranked_by = 'plddt'"
    query = scores.publish()
    expected = binomtest(37, 92, 53 / 92, alternative="less").pvalue
    assert (
        query(f"select p_value from selection_tests where {selection}")
        == [(pytest.approx(expected),)] * 2
    )
    assert f"{expected:.1e}" == "5.8e-04"


def test_a_ptm_table_must_name_some_model(project):
    project.put("runs/x.pdb", model_text())
    project.edit("method = 'm'", "method = 'm'\nptm_table = 'ptms.csv'")
    project.put("ptms.csv", "model;pTM\nx;0,75\n")
    assert project.run().value("select ptm from model_states") == 0.75
    project.put("ptms.csv", "model,pTM\nnot x,0.75\n")
    with pytest.raises(UserError, match="names no model"):
        project.run()


def test_a_homolog_is_scored_on_rfahs_references_and_takes_none_of_its_models(data, tmp_path):
    folder = data / "predictors/af2_ranked_only"
    sequence = next(folder.rglob("*.fasta")).read_text().split()[1]
    target = 'region = "115-162"\nstates = { beta = "6c6s_D", helical = "2oug_C" }\n'
    text = f"references = '{data}/af2_benchmark/data/clean_chains'\n[targets.RfaH]\n{target}[targets.v5]\n{target}sequence = '{sequence}'\n"
    project = Project(
        tmp_path, text + entry(folder) + entry(data / "af2_benchmark/data/2oug_C")
    ).run()
    assert project.rows("select target, n_models from target_success order by 1") == [
        ("RfaH", 10),
        ("v5", 5),
    ]
    assert project.states("model_states where target = 'v5'") == {"beta": 4, "other": 1}


def test_the_predicted_xcl1_dimer_has_the_monomers_contacts_between_its_chains(data, tmp_path):
    folder = data / "af2_benchmark/plots/figure_5_and_s14"
    repeated = {}
    for dimer in ("2hdm_pred.pdb", "2n54.pdb"):
        between = compare_contacts(folder / "2hdm_A.pdb", folder / dimer).filter(
            "is_between_second"
        )
        repeated[dimer] = between["is_within_first"].mean()
    assert repeated["2hdm_pred.pdb"] > 0.5 > 0.1 > repeated["2n54.pdb"]


def test_contacts_are_those_of_a_plain_script_with_coevolution_laid_over(project):
    first, second = (project / f"references/sim_A_{state}.pdb" for state in ("native", "switched"))
    pairs = project.put("pairs.csv", "i,j,score\n70,3,0.9\n")
    contacts = compare_contacts(first, second, pairs)
    for file, column in ((first, "is_within_first"), (second, "is_within_second")):
        xyz = [
            np.array([atom.pos.tolist() for atom in residue])
            for residue in gemmi.read_structure(str(file))[0][0]
        ]
        touching = {
            (i + 1, j + 1)
            for i in range(80)
            for j in range(i + 4, 80)
            if np.linalg.norm(xyz[i][:, None] - xyz[j], axis=2).min() <= 4.5
        }
        assert set(contacts.filter(column)["residue_a", "residue_b"].rows()) == touching
    assert contacts.filter("is_coevolved")["residue_a", "residue_b"].rows() == [(3, 70)]
    assert len(contact_map(contacts).to_dict()["layer"]) == 3
