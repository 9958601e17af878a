"""Kinds, rules and states by conditions, on simulated proteins."""

import gemmi
import numpy as np
import pytest

import foldaudit
from foldaudit._base.errors import UserError
from foldaudit.pipeline.preview import preview_targets
from foldaudit.simulation.conformers import real_chain, rotation_about
from foldaudit.simulation.proteins import SimulatedProtein, cryptic_pocket, fold_switcher, pdb_text
from foldaudit.study.benchmarks import BENCHMARKS, benchmark_targets
from foldaudit.study.conditions import parse_condition
from foldaudit.study.loading import load_study
from foldaudit.warehouse.findings import findings
from harness import Project, command, entry, job, model, model_text, pdb_entry, small_protein

CHAIN = real_chain("2gtl", "A", 140)
HINGE = 80
STATES = "states = { shut = 'shut.pdb', open = 'open.pdb' }\n"


def bent(degrees):
    """Turn all that follows the hinge about its CA."""
    xyz, topology = CHAIN.structure.xyz.copy(), CHAIN.structure.topology
    pivot, moving = xyz[CHAIN.ca_atoms[HINGE]].copy(), topology.atoms_of(range(HINGE + 1, 140))
    axis = np.cross(xyz[moving].mean(axis=0) - pivot, xyz[: moving[0]].mean(axis=0) - pivot)
    xyz[moving] = (xyz[moving] - pivot) @ rotation_about(axis, np.radians(-degrees)) + pivot
    protein = SimulatedProtein("hinge", "domain", CHAIN, range(0), {})
    return protein.structure(xyz, np.linspace(80, 90, 140))


@pytest.fixture
def hinge(tmp_path):
    project = Project(tmp_path, f"{entry()}[targets.t]\n{STATES}")
    for name, degrees in (("shut", 0), ("open", 60)):
        project.put(f"{name}.pdb", pdb_text(bent(degrees)))
    for degrees in (5, 55):
        project.put(f"runs/{degrees:02d}.pdb", pdb_text(bent(degrees)))
    return project


def resolved(project):
    (target,) = preview_targets(load_study(project.folder))
    return target


def sentences(project):
    with foldaudit.connect(project.folder) as connection:
        return " ".join(line for lines in findings(connection).values() for line in lines)


def test_a_hinge_is_a_domain_and_half_way_is_between(hinge):
    hinge.put("runs/30.pdb", pdb_text(bent(30)))
    core = bent(0)
    del core[0][0][HINGE:]
    hinge.put("runs/core.pdb", pdb_text(core))
    rows = hinge.run().rows("select state, is_between, progress from model_states order by path")
    assert [row[:2] for row in rows] == [
        ("shut", False),
        ("other", True),
        ("open", False),
        (None, None),
    ]
    assert [row[2] for row in rows[:3]] == pytest.approx([5 / 60, 0.5, 55 / 60], abs=0.03)
    assert hinge.rows("select kind, is_derived, rule from target_status") == [
        ("domain", True, "domain_rmsd")
    ]


def test_a_fold_whose_references_are_one_fold_is_judged_as_a_domain_and_the_run_says_so(hinge):
    hinge.write(hinge.text + "kind = 'fold'\nregion = '1-75'")
    assert hinge.run().states() == {"shut": 1, "open": 1}
    assert "Judged as a domain and not a fold" in sentences(hinge)
    assert hinge.value("select count(*) from rule_successes where rule = 'chakravarty'") == 1
    shown = " ".join(command("check", hinge.folder).stdout.split())
    assert "one fold, with a TM-score of 1.00" in shown and "over the whole chain" in shown


@pytest.mark.parametrize(
    ("region", "metric"), [("90-140", "rmsd_chain"), ("50-120", "rmsd_region")]
)
def test_a_given_region_judges_only_if_it_differs_itself(hinge, region, metric):
    hinge.write(hinge.text + f"region = '{region}'\nkind = 'domain'")
    assert resolved(hinge).motion.border.metric == metric


@pytest.mark.parametrize("keys", ["", "kind = 'fold'", "kind = 'loop'\nregion = '30-36'"])
def test_references_that_no_rule_tells_apart_leave_the_target_unresolved(hinge, keys):
    hinge.put("open.pdb", pdb_text(bent(1)))
    hinge.write(hinge.text + keys)
    assert "no rule can tell" in hinge.run().value("select unresolved_reason from target_status")
    assert hinge.states() == {None: 2} and hinge.value("select n_targets from success_rates") == 0


def test_progress_ends_at_each_reference_though_one_lacks_residues(hinge):
    lines = pdb_text(bent(60)).splitlines(keepends=True)
    kept = (line for line in lines if not line.startswith("ATOM") or int(line[22:26]) < 115)
    hinge.put("open.pdb", "".join(kept))
    hinge.put("runs/05.pdb", pdb_text(bent(0.01)))
    hinge.put("runs/55.pdb", pdb_text(bent(60)))
    ends = hinge.run().value("select list(progress order by path) from model_states")
    assert ends == pytest.approx([0, 1], abs=0.01)


def test_references_of_two_proteins_leave_the_target_unresolved(hinge):
    hinge.put("open.pdb", model_text(protein=fold_switcher("other", real_chain("7ok9", "A", 140))))
    assert "unrelated" in hinge.run().value("select unresolved_reason from target_status")


def test_a_target_with_only_impossible_models_is_a_miss(hinge):
    xyz = CHAIN.structure.xyz + np.random.default_rng(0).normal(0, 1.5, CHAIN.structure.xyz.shape)
    noisy = SimulatedProtein("hinge", "domain", CHAIN, range(0), {}).structure(
        xyz, np.full(140, 80)
    )
    hinge.put("torn/1.pdb", pdb_text(noisy))
    hinge.write(hinge.text + "[[predictions]]\npath = 'torn'\nmethod = 'torn'")
    hinge.run()
    for query in (
        "(n_successes, n_targets) = (0, 1) from success_rates",
        "(expected_success_rate, n_targets) = (0, 1) from success_by_budget",
        "bool_and(not is_success) from rule_successes",
    ):
        assert hinge.value(f"select {query} where method = 'torn'"), query


@pytest.mark.parametrize("name", ["1ABC", "1abcA", "1abc:A", "pdb/1ABC_A.pdb", "Open"])
def test_a_template_is_known_however_it_is_spelled(hinge, name):
    hinge.put("1abc_A.pdb", pdb_text(bent(60)))
    hinge.edit("'open.pdb'", "'1abc_A.pdb'")
    hinge.edit("[targets.t]", f"params = {{ template = '{name}' }}\n[targets.t]")
    assert hinge.run().value("select n_given_state from success_rates") == 2


def test_a_targets_own_rules_move_its_verdicts_and_measure_nothing(hinge):
    hinge.run().write(hinge.text + "rules = { rmsd_domain = 0.1 }")
    assert (hinge.run().states(), hinge.n_measured) == ({"other": 2}, 0)


def test_a_targets_own_rules_reach_the_matching(project):
    project.put("runs/homolog.pdb", model_text(protein=small_protein("C")))
    project.edit("region =", "rules = { match_identity = 0.25 }\nregion =")
    assert project.run().n_models() == 1


def test_one_state_and_none(hinge):
    hinge.edit(", open = 'open.pdb'", "")
    assert hinge.run().states() == {"shut": 1, "other": 1}
    assert "t has one state, and so no success rate. m has 1 of 2 models in shut" in sentences(
        hinge
    )
    hinge.write(f"{entry()}[targets.t]\nsequence = '{CHAIN.sequence}'")
    assert (
        command("run", hinge.folder).returncode == 0
        and command("check", hinge.folder).returncode == 0
    )
    assert hinge.rows("select distinct unscored_cause, is_physical is null from model_states") == [
        ("no_states", False)
    ]
    assert hinge.value("select sum(n_chains) from clusters") == 2
    assert hinge.rows("from false_positive_rates") == []


def feature_study(hinge, shut, opened):
    features = "distances = { span = [20, 125] }\ndihedrals = { twist = [20, 70, 90, 125] }\n"
    states = f"states.shut = {{ {shut} }}\nstates.open = {{ {opened} }}\n"
    hinge.edit(STATES, f"numbering = 'shut.pdb'\n{features}{states}")
    return hinge


def by_gemmi(degrees):
    structure = bent(degrees)
    ends = [structure[0][0][number - 1]["CA"][0].pos for number in (20, 70, 90, 125)]
    return ends[0].dist(ends[3]), np.degrees(gemmi.calculate_dihedral(*ends))


def test_states_by_a_distance_and_a_dihedral(hinge):
    (near, twist), (far, _) = by_gemmi(5), by_gemmi(55)
    border = (near + far) / 2
    # The range goes round through 180 degrees.
    around = f"{twist - 5:.0f}..{twist - 10:.0f}"
    feature_study(
        hinge,
        f"where = {{ span = '<= {border}', twist = '{around}' }}",
        f"where.span = '> {border}'",
    )
    hinge.write(hinge.text + "[pdb]\nfolders = 'pdb'\ncomplete = true\n")
    hinge.put(
        "pdb/1aaa.pdb", b"".join(pdb_entry().splitlines(True)[:3]) + pdb_text(bent(2)).encode()
    )
    assert hinge.run().column("select state from model_states order by path") == ["shut", "open"]
    measured = "select dihedral from residue_dihedrals where method = 'm' and state = 'shut'"
    assert hinge.value(measured) == pytest.approx(twist, abs=0.01)
    exposure = (
        "select exposure from training_exposure where weights = 'alphafold3' and state != 'other'"
    )
    assert hinge.column(f"{exposure} order by state") == ["unseen", "seen"]
    result = command("export", hinge.folder, "from model_states", "--out", hinge / "out")
    assert len(result.stdout.splitlines()) == 2 and "left where it lies" not in result.stderr


@pytest.mark.parametrize(
    ("shut", "opened", "message"),
    [
        ("where.span = '<= 11'", "where.span = '>= 11'", "their conditions overlap"),
        ("where.span = '< 11'", "where.twist = '> 0'", "their conditions overlap"),
        ("where.twist = '150..-150'", "where.twist = '-160..0'", "their conditions overlap"),
        ("where.spam = '< 11'", "where.span = '> 11'", "Did you mean 'span'"),
        ("where.span = 'small'", "where.span = '> 11'", "can't read 'small'"),
        ("where.span = '12..9'", "where.span = '> 12'", "is empty"),
        ("where.twist = '> 200'", "where.twist = '< 0'", "holds always or never"),
        ("structure = 'shut.pdb'", "where.span = '> 11'", "to every state, or to none"),
        (
            "structure = 'shut.pdb', where.span = '< 1'",
            "where.span = '> 1'",
            "its own structure has span =",
        ),
    ],
)
def test_conditions_that_make_no_sense_are_refused(hinge, shut, opened, message):
    with pytest.raises(UserError, match=message):
        resolved(feature_study(hinge, shut, opened))


@pytest.mark.parametrize(
    ("text", "inside", "outside"),
    [
        ("≤ 11°", [11, -180], [11.001]),
        ("> 11", [11.001], [11]),
        ("−90..−30", [-90, -30.001], [-30]),
        ("120..240", [120, -180, -121], [0, -120]),
    ],
)
def test_conditions_as_people_type_them(text, inside, outside):
    intervals = parse_condition(text, is_angle=True)
    assert [v for v in inside + outside if any(each.holds(v) for each in intervals)] == inside


def test_a_loop_in_a_misfolded_protein_is_in_no_state(tmp_path):
    pocket = cryptic_pocket("p", real_chain("2gtl", "M", 110, start=100))
    project = Project(tmp_path, pocket.write_references(tmp_path) + entry())
    xyz = pocket.conformations["open"][0]
    centre = xyz[pocket.chain.ca_atoms[pocket.span]].mean(axis=0)
    # Swelling tears every contact, and leaves the loop where it was.
    for name, scale in (("folded", 1.01), ("swollen", 1.4)):
        swollen = centre + scale * (xyz - centre)
        project.put(f"runs/{name}.pdb", pdb_text(pocket.structure(swollen, np.zeros(1))))
    project.write(
        project.text + "[rules]\nodd_step_share = 1\nlongest_ca_step = 99\npocket_radius = 1"
    )
    query = "select state, is_folded from model_states order by path"
    assert project.run().rows(query) == [("open", True), ("other", False)]
    project.write(project.text + "\ncontacts_kept = 0")
    assert project.run().rows(query) == [("open", True)] * 2


@pytest.mark.parametrize(("keys", "state"), [("", "other"), ("kind = 'fold'\n", "switched")])
def test_a_short_fold_in_a_misfolded_protein_counts_only_if_the_kind_is_given(
    tmp_path, keys, state
):
    protein = fold_switcher("p", real_chain("2gtl", "A", 100), region_length=24)
    study = protein.write_references(tmp_path).replace('kind = "fold"\n', keys)
    project = Project(
        tmp_path, f"{study}{entry()}[rules]\nodd_step_share = 1\nlongest_ca_step = 99"
    )
    xyz = protein.conformations["switched"][0].copy()
    xyz[protein.chain.structure.topology.atoms_of(range(protein.span.start))] *= 1.4
    project.put("runs/swollen.pdb", pdb_text(protein.structure(xyz, np.zeros(1))))
    assert project.run().rows("select state, is_near_miss from model_states") == [(state, False)]
    assert project.value("select kind from target_status") == "fold"


def test_a_torn_chain_is_unscored_and_one_with_a_missing_loop_is_not(project):
    torn, trimmed, renumbered = model(seed=1), model(seed=2), model(seed=3)
    for residue in torn[0][0][20:]:
        for atom in residue:
            atom.pos += gemmi.Position(15, 0, 0)
    for each in (trimmed, renumbered):
        del each[0][0][10:25]
    for number, residue in enumerate(renumbered[0][0], start=1):
        residue.seqid.num = number
    for name, structure in {"renumbered": renumbered, "torn": torn, "trimmed": trimmed}.items():
        project.put(f"runs/{name}.pdb", pdb_text(structure))
    assert project.run().rows("select state, is_physical from model_states order by path") == [
        ("native", True),
        (None, False),
        ("native", True),
    ]
    assert "1 model chain: no possible chain" in sentences(project)


def test_the_derived_fold_switch_is_the_simulated_one(project):
    job(project / "runs")
    project.edit('kind = "fold"\nregion = "41-80"\n', "")
    assert project.run().states() == {"native": 1, "switched": 1, "other": 1}
    ((kind, region),) = project.rows("select kind, region from target_status")
    assert kind == "fold" and region in [f"{start}-80" for start in range(37, 45)]


@pytest.mark.parametrize("benchmark", BENCHMARKS)
def test_every_built_in_region_carries_its_residues(benchmark):
    for name, target in benchmark_targets(benchmark).items():
        assert target["region"].replace(" ", "").isalpha() or target["residues"], name


def test_a_third_state_of_the_same_fold_is_refused_and_not_made_the_radius(tmp_path):
    project = Project(tmp_path, small_protein().write_references(tmp_path))
    project.put("again.pdb", model_text("native"))
    project.write(project.text + "states.again = 'again.pdb'\nrules.domain_separation = 0.1\n")
    assert "again and native are one fold" in str(resolved(project).problem)
    project.edit('kind = "fold"', "")
    assert "again and native are one fold" in str(resolved(project).problem)
    project.write(project.text + 'kind = "domain"')
    assert resolved(project).problem is None
