import pytest

from foldaudit._base.errors import UserError
from foldaudit.pipeline.preview import preview_targets
from foldaudit.study.loading import load_study
from foldaudit.study.patterns import PathPattern
from foldaudit.study.region_text import parse_region
from foldaudit.study.template import write_template
from harness import entry, small_protein

SEQUENCE = small_protein().chain.sequence


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("region =", "regoin =", "targets.sim_A: unknown key 'regoin'. Did you mean 'region'?"),
        ("[[predictions]]", "[[prediction]]", "Did you mean 'predictions'?"),
        ("method = 'm'", "", "predictions entry 1: give a `method`"),
        ("method = 'm'", "method = 'm'\ntarget = 'simA'", "Did you mean 'sim_A'?"),
        ("method = 'm'", "method = m", "not valid TOML"),
        (
            "method = 'm'",
            "method = 'm'\n[rules]\ntm_region = 60",
            "rules.tm_region: should be less",
        ),
        ("native =", "other =", "'other' stands for none of the states"),
        ('"41-80"', '"41-81"', "it has no residue 81. Its residues are 1-80"),
        ('"41-80"', '"80-41"', "80 comes after 41"),
        ('"41-80"', "[41, 80]", "ambiguous"),
        ('"41-80"', '"41-44"', "5 at least"),
        ('"41-80"', '"41-"', "can't read the region"),
        ('"41-80"', '"WWWWWCCCCCHHHHH"', "lacks the region's sequence"),
        ("native.pdb", "native.pdb:B", "no protein chain 'B', only A"),
        ("region =", "ligand = 'atp'\nregion =", "ATP touches the chain of no state"),
        ("native.pdb", "absent.pdb", "there is no file"),
        ("references/sim_A_native.pdb", "1abc_A", "no file for 1abc_A"),
        ("[targets", 'benchmarks = ["fold-switch"]\n[targets', "Did you mean 'fold-switch-"),
        ("[targets", "a = " + "[" * 5000 + "\n[targets", "nested too deeply"),
    ],
    ids=lambda value: value[:24],
)
def test_a_mistake_names_the_file_and_the_cause(project, old, new, message):
    project.edit(old, new)
    with pytest.raises(UserError) as error:
        preview_targets(load_study(project.folder))
    assert message in str(error.value) and "study.toml" in str(error.value)


def test_a_file_saved_on_windows_is_the_same_study(project):
    clean = load_study(project.folder).settings
    project.write("\ufeff" + project.text.replace("\n", "\r\n"))
    assert load_study(project.folder).settings == clean


def test_the_template_is_a_valid_study_and_overwrites_nothing(tmp_path):
    assert list(load_study(write_template(tmp_path)).targets) == ["RfaH"]
    with pytest.raises(UserError, match="already there"):
        write_template(tmp_path)


@pytest.mark.parametrize(
    ("text", "ranges"),
    [
        ("115 – 162", [("115", "162")]),
        ("67, 71", [("67", "67"), ("71", "71")]),
        ("67 71", [("67", "67"), ("71", "71")]),
        ("60a-60I", [("60A", "60I")]),
        ("-5--1,3", [("-5", "-1"), ("3", "3")]),
    ],
)
def test_ranges_as_people_type_them(text, ranges):
    assert parse_region(text) == ranges


@pytest.mark.parametrize(
    ("region", "located"),
    [
        (SEQUENCE[40:].lower(), (40, 79)),
        (SEQUENCE[40:50] + "X" + SEQUENCE[51:70], (40, 69)),
        (SEQUENCE[60:] + "W" * 20, (60, 79)),
    ],
)
def test_a_region_by_sequence(project, region, located):
    project.edit("41-80", region)
    (target,) = preview_targets(load_study(project.folder))
    for located_region in target.regions.values():
        assert tuple(located_region.placement.positions[[0, -1]]) == located


def test_a_state_may_have_its_own_region(project):
    path = '"references/sim_A_switched.pdb"'
    project.edit(path, f'{{ structure = {path}, region = "50-70" }}')
    (target,) = preview_targets(load_study(project.folder))
    assert [
        len(located_region.placement.positions) for located_region in target.regions.values()
    ] == [40, 21]


def test_the_benchmark_restates_the_published_pairs(project, data):
    project.write("benchmarks = ['fold-switch-92']" + entry())
    targets = load_study(project.folder).targets
    rows = [
        line.split(",")
        for line in (data / "published/fold_switch_pairs.csv").read_text().split()[1:]
    ]
    assert {name: target.region for name, target in targets.items()} == {
        f"{r[0]}-{r[1]}": r[2] for r in rows
    }


@pytest.mark.parametrize(
    ("pattern", "path", "captured"),
    [
        ("runs", "runs/a/b.pdb", {}),
        ("./runs/", "runs/x.zip/b.pdb", {}),
        ("runs", "runs2/b.pdb", None),
        (".", "../b.pdb", None),
        ("runs/*.pdb", "runs/b.pdb", {}),
        ("runs/**/best", "runs/a/b/best/x.pdb", {}),
        ("runs/m[1-3].pdb", "runs/m2.pdb", {}),
        ("runs/m[1-3].pdb", "runs/m4.pdb", None),
        ("runs [old]/{n}", "runs [old]/7/x.pdb", {"n": "7"}),
        ("runs/max_{a}_ext_{b}", "runs/max_8_ext_16/x.pdb", {"a": "8", "b": "16"}),
        ("runs/{target}_{method}", "runs/SIM_A_af_2/x.pdb", {"target": "SIM_A", "method": "af_2"}),
        ("runs/{target}", "runs/typo.pdb.gz", {"target": "typo"}),
        ("runs/{n}/{n}_x", "runs/1/2_x/a.pdb", None),
        ("/abs/{method}", "/abs/boltz.zip/x.cif", {"method": "boltz"}),
    ],
)
def test_path_patterns(pattern, path, captured):
    expected = [] if captured is None else [(path, captured)]
    assert PathPattern(pattern, ["sim_a"]).match([path]) == expected


def test_brackets_are_a_folders_own_before_they_are_a_glob():
    assert PathPattern("run[1]").match(["run1/x.pdb", "run[1]/x.pdb"]) == [("run[1]/x.pdb", {})]
