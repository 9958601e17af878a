"""Real predictions against the values that their authors published, or that plain scripts give."""

import csv

import gemmi
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import foldaudit
from foldaudit.warehouse.findings import findings
from harness import CHECKOUT, Project, entry

SCORES = "tm_region, tm_chain, tm_chain_by_model, rmsd_region, rmsd_chain"


def two_targets(data):
    return f"""
        references = ['{data}/af2_benchmark/data/clean_chains']
        [targets.RfaH]
        region = "115-162"
        states = {{ beta = "6c6s_D", helical = "2oug_C" }}
        [targets.KaiB]
        region = "51-95"
        states = {{ ground = "2qke_E", switched = "5jyt_A" }}
    """


@pytest.fixture(scope="module")
def real(data, tmp_path_factory):
    entries = (
        entry(data / "af2_benchmark/data/2oug_C", "paper")
        + entry(data / "rfah_cfrandom", "cfrandom")
        + entry(data / "kaib_afcluster", "afcluster")
        + entry(data / "af2_benchmark/plots/figure_4/RfaH_*", "recycles")
    )
    return Project(tmp_path_factory.mktemp("real"), two_targets(data) + entries).run()


@pytest.mark.parametrize(
    ("file", "column"),
    [
        ("tmscores_fs.txt", "tm_region"),
        ("tmscores.txt", "tm_chain_by_model"),
        ("rmsds_fs.txt", "rmsd_region"),
        ("rmsds.txt", "rmsd_chain"),
    ],
)
def test_the_authors_rfah_values_are_reproduced(real, data, file, column):
    lines = (data / "af2_benchmark/data/2oug_C" / file).read_text().splitlines()
    published = [float(v) for line in lines for v in line.split(":")[1].replace(",", " ").split()]
    ours = real.column(
        f"select {column} from model_scores where method = 'paper' order by path, reference_state"
    )
    assert len(published) == 20
    assert [round(value, 2) for value in ours] == published


def test_relaxed_and_unrelaxed_files_are_ten_predictions(real):
    assert real.column("select is_relaxed from model_states where method = 'paper'") == [True] * 10
    copies = "select count(*) from files where status = 'copy' and path like '%_unrelaxed_%'"
    assert real.value(copies) == 10


def test_rfah_by_msa_depth(real):
    found = real.states("model_states where method = 'cfrandom' and target = 'RfaH'")
    assert found == {"beta": 65, "helical": 33, "other": 102}
    columns = "n_false, n_confident, n_false_region, n_confident_region"
    rates = real.rows(f"select {columns} from false_positive_rates where method = 'cfrandom'")
    assert rates == [(23, 112, 1, 50)]


def test_settings_and_ptm_come_from_colabfolds_side_files(real):
    query = (
        "select count(distinct params['max_seq']), count(ptm) from model_states where method = ?"
    )
    assert real.rows(query, "cfrandom") == [(8, 200)]


def test_references_among_the_predictions_are_not_counted(real, data):
    status, reason = real.outcome(str(data / "rfah_cfrandom/input_files/2oug_C.pdb"))
    assert status == "skipped" and "references" in reason


def test_kaib_though_numbered_unlike_its_references(real):
    found = real.states("model_states where method = 'afcluster' and target = 'KaiB'")
    assert found == {"ground": 60, "switched": 34, "other": 235}


def test_rfah_turns_helical_as_it_is_recycled(real):
    by_recycle = real.column("select state from recycle_states order by recycle")
    assert by_recycle == ["beta", "other", "helical"]
    assert real.rows("select recycle from model_states where method = 'recycles'") == [(2,)]


def test_numbering_orientation_and_chain_id_change_no_score(data, tmp_path):
    source = min((data / "af2_benchmark/data/2oug_C/0_014").glob("*_relaxed_*"))
    project = Project(tmp_path, two_targets(data) + entry())
    project.put("runs/original.pdb", source.read_bytes())
    changed = gemmi.read_structure(str(source))
    changed[0][0].name = "Q"
    turn = Rotation.random(rng=3)
    for residue in changed[0][0]:
        residue.seqid.num = 2 * residue.seqid.num - 57
        for atom in residue:
            atom.pos = gemmi.Position(*(turn.apply(atom.pos.tolist()) + 40))
    project.put("runs/changed.pdb", changed.make_pdb_string())
    scores = project.run().rows(f"select {SCORES} from model_scores order by path, reference_state")
    # The file rounds the turned coordinates to 0.001 Å again.
    np.testing.assert_allclose(scores[:2], scores[2:], atol=3e-4)


@pytest.fixture(scope="module")
def af2rank(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("af2rank") / "examples" / "af2_benchmark"
    folder.mkdir(parents=True)
    text = (CHECKOUT / "examples/af2_benchmark/study.toml").read_text()
    (folder / "AF2_benchmark").symlink_to(data / "af2_benchmark")
    (folder / "ptms.csv").symlink_to(data / "published/af2rank_scores.csv")
    return Project(folder, text.replace("# ptm_table", "ptm_table")).run()


def test_every_af2rank_model_is_scored_on_its_own_target_or_has_a_reason(af2rank):
    rows = af2rank.records("select parse_filename(path)[:6] as own, * from model_states")
    assert len(rows) == af2rank.n_models() == 367
    assert all(row["own"] in row["target"] for row in rows)
    assert all((row["state"] is None) != (row["unscored_reason"] is None) for row in rows)


def test_the_imperfect_references_leave_their_targets_unresolved(af2rank):
    reasons = dict(af2rank.rows("select target[:6], unresolved_reason from target_status"))
    unresolved = {target for target, reason in reasons.items() if reason}
    assert len(reasons) == 92
    assert unresolved == {
        "1x0g_A",
        "1wyy_B",
        "4uv2_D",
        "2lv1_A",
        "3qy2_A",
        "1jfk_A",
        "5bmy_A",
        "3ztj_E",
    }
    assert "no file for 1x0g_D" in reasons["1x0g_A"]


def test_pairs_of_one_fold_are_judged_as_domains_with_the_papers_rule_beside(af2rank):
    judged = "select kind, count(*) from target_status where is_resolved group by kind"
    assert dict(af2rank.rows(judged)) == {"fold": 76, "domain": 8}
    assert "differ by 0." in af2rank.value(
        "select unresolved_reason from target_status where target = '3ztj_E-5hmg_A'"
    )
    with foldaudit.connect(af2rank.folder) as connection:
        said = findings(connection)["Rules"]
    assert "12 of 84 targets by our rules, and 14 by the paper's" in " ".join(said)
    assert af2rank.value("select n_successes from combined_success_rate") == 0
    assert (
        af2rank.value("select difficulty from pair_separation where target = '6c6s_D-2oug_C'")
        == "complex"
    )


def published_rows(data, name):
    with (data / "published" / name).open() as stream:
        return list(csv.DictReader(stream))


def test_af2rank_plddts_and_tm_scores_match_the_published_ones(af2rank, data):
    query = "select parse_filename(path)[:6] as structure, * from template_scores"
    ours = {row["structure"]: row for row in af2rank.records(query)}
    exact = af2rank.column(
        "select structure from stored.reference_states as states join stored.targets using (target) "
        "where contains(states.sequence, given_region) and unresolved_reason is null"
    )
    published = published_rows(data, "af2rank_scores.csv")
    whole = [row for row in published if row["structure"] in ours]
    by_region = [row for row in whole if row["structure"] in exact]

    def differences(rows, column, theirs):
        return np.array([abs(ours[row["structure"]][column] - float(row[theirs])) for row in rows])

    assert len(by_region) >= 100 and len(whole) == 172
    assert (differences(whole, "tm_template", "tm_score") <= 0.01).mean() >= 0.95
    assert differences(whole, "mean_plddt", "mean_plddt").max() < 0.01
    assert differences(by_region, "region_plddt", "region_plddt").max() < 0.01
    assert (differences(by_region, "tm_template_region", "region_tm_score") <= 0.01).mean() >= 0.95


def test_by_af2ranks_composite_the_ground_state_wins_35_of_62(af2rank, data):
    pairs = [
        f"{r['fold1']}-{r['fold2']}"
        for r in published_rows(data, "fold_switch_pairs.csv")
        if r["in_af2rank"] == "true"
    ]
    query = "select count(*) filter (where is_ground_favoured), count(is_ground_favoured) from ground_state_ranking where target in ?"
    assert af2rank.rows(query, pairs) == [(35, 62)]
