"""Real models and entries, audited with no references."""

import csv
from collections import Counter

import pytest

from conformations.auditing import drafted, said
from foldaudit.study.loading import load_study
from harness import Project, entry

IL1B = ("af3_local", "boltz1", "chai1", "protenix")
UBIQUITIN = ("af3_server/ubiquitin_monomer", "colabfold/ubiquitin_monomer", "openfold3")


@pytest.fixture(scope="module")
def audit(data, tmp_path_factory):
    """One audit of five proteins. The PDB source has Mpt53's one entry, and IL-1β's 22."""
    paths = [data / name for name in ("rfah_cfrandom", "kaib_afcluster", "mpt53")]
    paths += [data / "predictors" / name for name in (*IL1B, *UBIQUITIN)]
    pdb = [data / "mpt53/1lu4.cif.gz", data / "pdb/il1b"]
    return drafted(tmp_path_factory.mktemp("audit"), *paths, pdb=pdb).run()


def test_targets_are_named_and_no_file_is_read_twice(audit):
    counts = audit.rows("select target, count(distinct model_id) from model_states group by all")
    assert dict(counts) == {"rfah": 200, "kaib": 329, "mpt53": 277, "8c3u": 100, "ubiquitin": 12}
    assert (audit.n_read, audit.n_pdb_read) == (0, 0)


@pytest.mark.parametrize(
    ("target", "path", "states", "region"),
    [
        ("rfah", "rfah_cfrandom/output_files", ("6c6s_D", "2oug_C"), "115-162"),
        ("kaib", "kaib_afcluster/preds_3r", ("2qke_E", "5jyt_A"), "51-95"),
    ],
)
def test_both_folds_are_among_the_first_three(audit, data, tmp_path, target, path, states, region):
    text = f"""
        references = '{data / "af2_benchmark/data/clean_chains"}'
        targets.x = {{ region = '{region}', states = {{ a = '{states[0]}', b = '{states[1]}' }} }}
    """
    truth = dict(
        Project(tmp_path, text + entry(data / path))
        .run()
        .rows("select path, state from model_states")
    )
    query = "select list(path) from model_conformations where target = ? and conformation <= 3 and is_confident group by conformation"
    held = [Counter(map(truth.get, paths)) for paths in audit.column(query, target)]
    assert all(any(each[s] >= max(10, 0.75 * each.total()) for each in held) for s in "ab")
    assert not any(each["a"] and each["b"] for each in held)
    rows = audit.rows("select kind, is_novel from conformations where target = ?", target)
    assert ("fold", None) in rows and {is_novel for _, is_novel in rows} == {None}


def test_mpt53s_alternative_state_is_novel(audit, data):
    with (data / "mpt53/groups.csv").open() as stream:
        alternative = {
            row["model"] for row in csv.DictReader(stream) if row["group"] == "alternative"
        }
    query = "select parse_filename(path).split('.')[1], conformation from model_conformations where target = 'mpt53' and is_confident"
    numbers = [number for name, number in audit.rows(query) if name in alternative]
    ((number, count),) = Counter(numbers).most_common(1)
    assert count >= 0.8 * len(numbers) > 25
    where = f"where target = 'mpt53' and conformation = {number}"
    assert audit.rows(f"select is_novel, nearest_state from conformations {where}") == [
        (True, "1lu4_A")
    ]
    joined = "model_conformations join model_scores using (model_id, target)"
    assert audit.value(f"select min(rmsd_chain) from {joined} {where}") > 2
    assert f"Novel: conformation {number} of mpt53" in said(audit)


@pytest.mark.parametrize(
    ("target", "row"), [("8c3u", (100, 22, False)), ("ubiquitin", (12, 0, None))]
)
def test_no_false_alarms(audit, target, row):
    query = "select n_models, n_pdb_chains, is_novel from conformations where target = ?"
    assert audit.rows(query, target) == [row]


def test_the_make_up_by_method_and_parameter(audit):
    by_method = audit.rows(
        "select method, n_models from conformation_methods where target = '8c3u'"
    )
    assert dict(by_method) == dict.fromkeys(IL1B, 25)
    query = "select conformation, n_models, conformation_share from conformation_parameters where target = 'rfah' and parameter = 'max_seq' and value = '512'"
    assert audit.rows(query) == [(2, 25, 1.0)]


@pytest.fixture(scope="module")
def ensembles(data, tmp_path_factory):
    pdb = [data / "pdb/hsp90", data / "pdb/ras"]
    paths = [data / "pdb/references/2QFO.pdb", *(data / "pdb/ras").glob("*5[pP]21*")]
    return drafted(tmp_path_factory.mktemp("ensembles"), *paths, pdb=pdb).run()


def test_hsp90s_loop_has_three_states(ensembles):
    query = "select kind, region, has_site from target_status where target = '2QFO'"
    assert ensembles.rows(query) == [("loop", "105-112", True)]
    query = "select n_pdb_chains, state, state_share from conformations where target = '2QFO' and conformation <= 3"
    sizes, states, shares = zip(*ensembles.rows(query), strict=True)
    assert sizes == (34, 18, 8) and min(shares) > 0.85
    assert set(states) == set(
        ensembles.column("select state from target_states where target = '2QFO'")
    )


def test_ras_parts_gdp_from_gtp(ensembles):
    assert ensembles.rows("select region, ligand from target_status where target = 'ras'") == [
        ("31-37", "GNP")
    ]
    query = """
        select state, count(*) filter (ligands = ['GDP']), count(*) filter (ligands = ['GNP'])
        from pdb_states where target = 'ras' and state != 'other' group by state order by 2
    """
    (_, few_gdp, many_gnp), (_, many_gdp, few_gnp) = ensembles.rows(query)
    assert many_gdp >= 8 and many_gnp >= 20 and few_gdp <= 2 and few_gnp <= 1
    assert "fitting none of the states: conformation 3 of ras, in 1bkd" in said(
        ensembles
    )  # bound to SOS


def test_xcl1s_folds_are_states_though_one_entrys_b_factors_look_like_low_plddt(data, tmp_path):
    folder = data / "af2_benchmark/AF2Rank"
    models = (folder / "all_folds2_output/pdbs").glob("2hdm_A_*")
    entries = [folder / f"final2_and_debug2_inputs/{name}.pdb.gz" for name in ("2hdm_A", "2n54_B")]
    (target,) = load_study(drafted(tmp_path, *models, pdb=entries).folder).targets.values()
    assert sorted(target.structures) == ["2hdm_A", "2n54_B"]


def test_no_model_joins_two_crystals_that_differ(data, tmp_path):
    sets = data / "bioemu_benchmarks"
    references = sets / "bioemu_benchmarks/assets/multiconf_benchmark_0.1/domainmotion/reference"
    frames = sets / "tests/test_data/samples_example/multiconf_domainmotion"
    cases = ("P0205", "P23847", "P24182", "P33284", "P69441")
    models = [file for case in cases for file in frames.glob(f"{case}*")]
    project = drafted(tmp_path, *models, pdb=[references / case for case in cases]).run()
    query = "select count(distinct conformation) from pdb_conformations group by target"
    assert project.column(query) == [2] * len(cases)
    query = """
        select count(*) from model_conformations as models
        join (select target, conformation, state from pdb_conformations) as chains using (target, conformation)
        where models.state not in (chains.state, 'other')
    """
    assert project.value(query) == 0
