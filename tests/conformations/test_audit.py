"""`foldaudit audit`: its targets, methods and states, and the file that it writes."""

import gzip
import tomllib
from functools import partial

import gemmi
import pytest

from conformations.auditing import drafted, said
from foldaudit._base.errors import RunError
from foldaudit.pipeline.audit.files import File
from foldaudit.pipeline.audit.methods import EntryPlanner
from foldaudit.pipeline.audit.names import name_proteins
from foldaudit.pipeline.audit.proteins import group_sequences
from foldaudit.study.loading import load_study
from foldaudit.study.schema import Pdb, Rules
from harness import Project, command, job, model_text, pdb_entry, small_protein
from pdb_sources.fake_rcsb import as_entry


def files(*specs):
    """Each is "PATH PROTEIN PREDICTOR"; a protein of x is an experiment, and none a bad file."""
    parts = ([*spec.split(), "", ""] for spec in specs)
    return [
        File(path, frozenset(map(int, protein.strip("x"))), None, predictor or None, protein == "x")
        for path, protein, predictor, *_ in parts
    ]


@pytest.mark.parametrize(
    ("specs", "entries"),
    [
        (["r/deep/a.pdb 0 CF", "r/shallow/a.pdb 0 CF"], {"r/{method}": None}),
        (["r/boltz-1/a.cif 0", "r/boltz-2/a.cif 0"], {"r/{method}": None}),
        (["r/RfaH/a.pdb 0 CF", "r/KaiB/a.pdb 1 CF", "r/bad.pdb"], {"r": "CF"}),
        (
            ["r/P/x/a.pdb 0", "r/P/y/a.pdb 0", "r/Q/x/a.pdb 1", "r/Q/y/a.pdb 1"],
            {"r/*/{method}": None},
        ),
        (["r/seed_1/a.pdb 0 CF", "r/seed_2/a.pdb 0 CF"], {"r": "CF"}),
        (["r/E48A/a.pdb 0 CF", "r/E136A/a.pdb 0 CF"], {"r/{method}": None}),
        (["r/relaxed/a.pdb 0 CF", "r/unrelaxed/a.pdb 0 CF"], {"r": "CF"}),
        (["r/step_100/a.pdb 0", "r/step_200/a.pdb 0"], {"r/step_{step}": "predictor"}),
        (["r/P/a.pdb 0 CF", "r/Q/a.cif 1 Chai"], {"r/P": "CF", "r/Q": "Chai"}),
        (
            ["r/u_1.pdb 0 CF", "r/u_2.pdb 0 CF", "r/p.cif 0 Chai"],
            {"r/u_*.pdb": "CF", "r/p.cif": "Chai"},
        ),
        (["r/m_1.pdb 0", "r/m_2.pdb 0", "r/1abc.pdb x"], {"r/m_*.pdb": "predictor"}),
        (["r/{a}/x/a.pdb 0", "r/{a}/y/a.pdb 0"], {"r/{a}/x": "x", "r/{a}/y": "y"}),
    ],
)
def test_methods_come_from_folders_and_predictors(specs, entries):
    planned = EntryPlanner(frozenset({"r"}), lambda _: set()).entries(files(*specs))
    assert {each.path: each.method for each in planned} == entries


def test_no_entry_reaches_beyond_the_given_paths():
    found = files("../a/out/m.pdb 0", "../b/out/m.pdb 0", "/c/m_1.pdb 1", "/c/m_2.pdb 1")
    given = frozenset({"../a/out", "../b/out", "/c/m_1.pdb", "/c/m_2.pdb"})
    planner = EntryPlanner(given, lambda _: {"/c/m_1.pdb", "/c/m_2.pdb", "/c/m_3.pdb"})
    methods = {each.path: each.method for each in planner.entries(found)}
    assert methods.keys() == given and (methods["../a/out"], methods["../b/out"]) == ("a", "b")


@pytest.mark.parametrize(
    ("specs", "names"),
    [
        (["runs/boltz/RfaH/seed_1/m.cif 0", "runs/boltz/KaiB/seed_1/m.cif 1"], ["RfaH", "KaiB"]),
        (["runs/lysozyme_7.pdb 0", "runs/p53_1.pdb 1"], ["lysozyme", "p53"]),
        (["runs/design_1.pdb 0", "runs/design_2.pdb 1"], ["design_1", "design_2"]),
        (["runs/barnase_barstar/model_0.cif 01"], ["barnase_barstar_A", "barnase_barstar_B"]),
    ],
)
def test_names(specs, names):
    assert name_proteins(files(*specs), "AB", ["runs"]) == names


def test_mutants_and_constructs_stay_with_their_protein_and_a_tag_joins_none():
    first, second = (small_protein(chain).chain.sequence for chain in "AB")
    tag, mutant, piece = "MGSSHHHHHHSSGLVPRGSHM", f"{first[:30]}P{first[31:]}", first[20:70]
    counts = {piece: 9, tag + first: 5, mutant: 2, tag + second: 3, first + second: 1, "X" * 30: 1}
    groups = group_sequences(counts, Rules())
    assert {each: set(own) for each, own in groups.items()} == {
        tag + first: {tag + first, mutant, piece, first + second},
        tag + second: {tag + second},
    }


def test_the_command_writes_a_study_once_and_a_refresh_reports_a_new_conformation(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    odd = Project(tmp_path / 'my "runs" #1 [é]')
    job(odd / "deep", ["native"] * 3)
    job(odd / "shallow", ["native", "other"], seed=1)
    odd.put("deep/broken.pdb", "ATOM")
    Project(tmp_path).put("pdb/1aaa.pdb", pdb_entry())
    line = ("audit", odd.folder.name, "--pdb", "pdb")
    first, project = command(*line), Project(tmp_path / "foldaudit-audit")
    assert (
        first.returncode == 0 and "None is novel" in first.stdout and "1 rejected" in first.stdout
    )
    assert project.rows("select method, count(*) from model_states group by 1 order by 1") == [
        ("deep", 3),
        ("shallow", 2),
    ]
    written = project.text + "# mine\n"
    project.write(written)
    Project(tmp_path).put("pdb/2bbb.pdb", pdb_entry("switched", seed=1))
    assert (
        "fitting none of the states: conformation 3 of sim_A, in 2bbb. Compared with 1aaa_A"
        in command(*line).stdout
    )
    assert project.column("select state from target_states") == ["1aaa_A"]
    other = command("audit", odd / "deep")
    assert other.returncode == 2 and "already there" in other.stderr and project.text == written


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere"], "nowhere: no such file or folder"),
        (["bad"], "no readable PDB or mmCIF file there. ../bad/a.pdb: "),
        (["good", "--pdb", "nowhere"], "nowhere: no such file or folder"),
        (["good", "--out", "good/a.pdb"], "is no folder"),
    ],
)
def test_a_mistake_is_named_and_writes_no_study(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    Project(tmp_path).put("bad/a.pdb", "no atoms")
    Project(tmp_path).put("good/a.pdb", model_text())
    result = command("audit", *arguments)
    assert result.returncode == 2 and cause in result.stderr and not list(tmp_path.rglob("*.toml"))


def test_rcsb_is_asked_only_with_its_flag_and_must_answer_in_full(tmp_path, rcsb, monkeypatch):
    job(tmp_path / "runs", ["native", "switched"])
    rcsb.entries = {"1AAA": as_entry(pdb_entry()), "2BBB": as_entry(pdb_entry("switched", seed=1))}
    settings = tomllib.loads(rcsb.settings())["pdb"]
    drafted(tmp_path / "local", tmp_path / "runs", **settings | {"rcsb": False}).run()
    assert rcsb.paths == []
    rcsb.faults.append(("download", (500, b"")))
    with pytest.raises(RunError, match="no study was written"):
        drafted(tmp_path / "out", tmp_path / "runs", **settings)
    monkeypatch.setattr("foldaudit_cli.auditing.Pdb", partial(Pdb, **settings | {"rcsb": False}))
    assert command("audit", tmp_path / "runs", "--rcsb", "--out", tmp_path / "out").returncode == 0
    project = Project(tmp_path / "out")
    assert sorted(load_study(project.folder).targets["sim_A"].structures) == ["1aaa_A", "2bbb_A"]
    assert project.rows("select kind, is_success from target_status, target_success") == [
        ("fold", True)
    ]
    assert len(rcsb.downloads()) == 3 and "None is novel" in said(project)


def test_an_entry_among_the_models_hides_no_later_model(tmp_path):
    here = Project(tmp_path)
    for seed in (1, 2):
        here.put(f"runs/m_{seed}.pdb", model_text(seed=seed))
    here.put("runs/1aaa.pdb", pdb_entry())
    command("audit", here / "runs", "--out", here / "out")
    here.put("runs/later.pdb", model_text(seed=3))
    assert Project(here / "out").run().statuses() == {"ingested": 3, "skipped": 1}


def test_a_second_audit_counts_no_export_and_names_what_it_leaves_out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    here = Project(tmp_path)
    for seed in (1, 2):
        here.put(f"runs/deep/m_{seed}.pdb", model_text(seed=seed))
        here.put(f"runs/shallow/m_{seed}.pdb", model_text("switched", seed))
        here.put(f"loose/m_{seed}.pdb", model_text(seed=seed + 2))
    atoms = (line for line in pdb_entry().splitlines(keepends=True) if line.startswith(b"ATOM"))
    here.put("loose/1aaa.pdb", b"".join(line[:60] + b"  0.00\n" for line in atoms))
    here.put("pdb/1aaa.pdb", pdb_entry())
    here.put("pdb/my_crystal.pdb", pdb_entry("switched"))
    audit = ("audit", "runs", "loose", "--pdb", "pdb", "--out", "out")
    first = command(*audit)
    assert "for want of a PDB id: ../pdb/my_crystal.pdb" in first.stdout
    assert "LEFT OUT" not in first.stderr and "It has no states" not in first.stdout
    command("export", "out", "from model_states", "--out", "runs/best")
    here.put("loose/later.pdb", model_text(seed=9))
    assert "covers them: ../loose/later.pdb." in command(*audit).stderr
    assert Project(tmp_path / "out").statuses() == {"ingested": 6, "copy": 6}
    packed, refined, *_ = (here / "runs/best").iterdir()
    here.put(f"{packed}.gz", gzip.compress(packed.read_bytes()))
    structure = gemmi.read_structure(str(refined))
    structure[0][0][70]["O"][0].pos.x += 1
    structure.make_mmcif_document().write_file(str(refined))
    assert Project(tmp_path / "out").run().statuses() == {"ingested": 7, "copy": 6}
