"""When a state counts as seen, and what stands in the way of calling it unseen."""

import gzip

import numpy as np
import pytest

from foldaudit.simulation.proteins import pdb_text
from harness import entry, model, model_text, pdb_entry, small_protein
from pdb_sources.fake_rcsb import as_entry
from training.relatives import as_homolog, pocket, study_of, with_sequence, without_residues

EXPOSURES = "select state, exposure from training_exposure where weights = ? and state != 'other'"
VERDICT = "select verdict, evidence from target_verdicts"
UNSEEN_FOUND = "an unseen state found"


def exposures(project, weights="w"):
    return dict(project.rows(EXPOSURES, weights))


@pytest.fixture
def loop(tmp_path):
    project = study_of(tmp_path, pocket())
    project.put("pdb/1aaa.pdb", pdb_entry("closed", protein=pocket()))
    return project


@pytest.fixture
def fold(tmp_path):
    project = study_of(tmp_path, small_protein())
    project.put("pdb/1aaa.pdb", pdb_entry("native"))
    return project


def opened(year=2010):
    return pdb_entry("open", year, seed=1, protein=pocket())


@pytest.mark.parametrize("identity", [0.73, 0.38])
def test_a_state_that_a_homolog_showed_is_not_unseen_and_no_population_moves(loop, identity):
    populations = loop.run().rows("from populations order by all")
    assert loop.rows(VERDICT) == [(UNSEEN_FOUND, None)]
    loop.put("pdb/2bbb.pdb", as_homolog(opened(), pocket(), identity))
    assert exposures(loop.run()) == {"closed": "seen", "open": "seen_in_homolog"}
    assert loop.rows("from populations order by all") == populations
    assert loop.column("select pdb_id from pdb_states") == ["1aaa"]
    assert loop.rows(VERDICT) == [("only seen states found", None)]
    query = "select pdb_id, identity from nearest_training_chains where weights = 'w' and state = 'open'"
    assert loop.rows(query) == [("2bbb", pytest.approx(identity, abs=0.02))]
    shown = f"{loop.value('select identity from homolog_states'):.0%}"
    assert loop.value("select explanation from target_explanations") == (
        f"Found open, which was not in training for this protein, but was in a homolog at {shown} "
        "(2bbb); found closed, which was in training (1aaa)."
    )
    assert loop.rows("select identity_bin, n_states, n_found from recall_by_identity") == [
        ("70 to 90%" if identity > 0.7 else "30 to 50%", 1, 1),
        ("90% or more", 1, 1),
    ]


def test_a_later_homolog_and_one_in_the_other_state_leave_it_unseen(loop):
    loop.put("pdb/2bbb.pdb", as_homolog(opened(2020), pocket(), 0.7))
    loop.put("pdb/3ccc.pdb", as_homolog(pdb_entry("closed", protein=pocket()), pocket(), 0.6))
    assert exposures(loop.run())["open"] == "unseen"
    assert exposures(loop, "alphafold3")["open"] == "seen_in_homolog"
    assert loop.value("select interest from target_explanations") == 2


@pytest.mark.parametrize(
    ("state", "n_missing", "exposure"),
    [
        ("open", 1, "unknown"),
        ("closed", 1, "unseen"),  # what it holds is closed
        ("other", 1, "unseen"),  # too far, wherever the missing residue lies
        ("open", 8, "unseen"),  # it has no loop at all
    ],
)
def test_a_training_chain_with_a_gap_in_its_loop(loop, state, n_missing, exposure):
    missing = {position + 1 for position in pocket().span[::-1][:n_missing]}
    loop.put("pdb/2bbb.pdb", without_residues(pdb_entry(state, protein=pocket()), missing))
    assert loop.run().value("select state from pdb_states where pdb_id = '2bbb'") is None
    assert exposures(loop) == {"closed": "seen", "open": exposure}
    if exposure == "unknown":
        ((verdict, evidence),) = loop.rows(VERDICT)
        assert verdict == "cannot tell" and "2bbb_A" in evidence


@pytest.mark.parametrize(
    ("state", "kept", "exposure"),
    [("switched", 58, "unknown"), ("native", 58, "unseen"), ("switched", 40, "unseen")],
)
def test_a_training_chain_with_little_of_its_fold(fold, state, kept, exposure):
    fold.put("pdb/2bbb.pdb", without_residues(pdb_entry(state, seed=1), range(kept + 1, 81)))
    assert exposures(fold.run())["switched"] == exposure


@pytest.mark.parametrize(("state", "exposure"), [("switched", "unknown"), ("native", "unseen")])
def test_a_homolog_whose_region_does_not_align_is_looked_at_all_the_same(fold, state, exposure):
    sequence = small_protein().chain.sequence[:40] + "GP" * 20
    fold.put("pdb/2bbb.pdb", with_sequence(pdb_entry(state, seed=1), small_protein(), sequence))
    assert exposures(fold.run())["switched"] == exposure


def as_integrative(text):
    cif = gzip.decompress(as_entry(text).cif)
    return cif + b"\n_struct.pdbx_structure_determination_methodology integrative\n"


def test_what_is_no_experiment_is_no_entry(fold):
    switched = pdb_entry("switched", seed=1)
    simulated = model("switched")
    for atom in simulated[0].all():
        atom.atom.b_iso = 0
    fold.put("pdb/9a1a.cif", as_integrative(switched))
    fold.put(
        "pdb/9a2a.pdb", switched.replace(b"EXPDTA    SIMULATED", b"EXPDTA    THEORETICAL MODEL")
    )
    fold.put("pdb/frame_100.pdb", pdb_text(simulated))
    fold.put("pdb/my_crystal.pdb", switched)
    fold.put("pdb/1aaa_md.pdb", pdb_text(simulated))
    fold.put("pdb/7xyz_prediction.pdb", model_text("switched"))
    assert fold.run().column("select pdb_id from pdb_states") == ["1aaa"]
    assert fold.value("select count(reason) from pdb_files where status = 'skipped'") == 6
    assert exposures(fold)["switched"] == "unseen"
    assert fold.value("select membership from in_training('9a1a') where weights = 'w'") == (
        "not_experimental"
    )
    fold.edit('{ structure = "references/sim_A_switched.pdb", released = 2024-01-01 }', '"9a1a_A"')
    assert exposures(fold.run())["switched"] == "unseen"


def test_a_25_angstrom_map_shows_nothing(fold):
    remark = b"REMARK   2 RESOLUTION.   25.00 ANGSTROMS.\nREVDAT"
    fold.put("pdb/2bbb.pdb", pdb_entry("switched", seed=1).replace(b"REVDAT", remark))
    fold.run()
    by_weights = {"boltz-1": "unseen", "alphafold2-multimer-v3": "unseen", "alphafold3": "unknown"}
    assert {name: exposures(fold, name)["switched"] for name in by_weights} == by_weights
    fold.edit("cutoff = 2018-04-30", "cutoff = 2018-04-30\nmax_resolution = 30")
    assert exposures(fold.run())["switched"] == "seen"


@pytest.mark.parametrize("damage", ["gzip", "atoms"])
def test_an_entry_that_cannot_be_read_may_be_the_one(fold, damage):
    cif = as_entry(pdb_entry("switched", seed=1)).cif
    lines = gzip.decompress(cif).splitlines(keepends=True)
    middle = next(n for n, line in enumerate(lines) if line.startswith(b"ATOM")) + 50
    text = b"".join([*lines[:middle], b"ATOM cut\n", *lines[middle:]])
    file = fold.put("pdb/2bbb.cif.gz", cif[:900] if damage == "gzip" else gzip.compress(text))
    query = "select exposure, unknown_reason like '%2bbb%' from method_exposure where state = 'switched'"
    assert fold.run().rows(query) == [("unknown", True)]
    file.unlink()
    fold.put("pdb/2bbb.pdb", pdb_entry("native", seed=1))
    assert exposures(fold.run())["switched"] == "unseen"


@pytest.mark.parametrize("structure", ["2bbb_C", "references/2bbb_C.pdb"])
def test_a_relabelled_chain_is_looked_up_under_its_own_id(fold, structure):
    fold.put("references/2bbb_C.pdb", pdb_entry("switched", seed=1))
    fold.put("pdb/3ccc_D.pdb", pdb_entry("native", seed=2))
    fold.put("list.txt", "2bbb_C\n3ccc_D\n")
    fold.edit("cutoff = 2018-04-30", "list = 'list.txt'")
    fold.edit("references/sim_A_switched.pdb", structure)
    fold.write("references = 'references'\n" + fold.text)
    query = "select pdb_id, chain from training_membership where weights = 'w' and membership = 'listed'"
    assert sorted(fold.run().rows(query)) == [("2bbb", "C"), ("3ccc", "D")]
    assert (
        fold.value("select membership from in_training('2bbb_C') where weights = 'w'") == "listed"
    )


def test_a_reference_of_another_protein_is_a_homolog(fold):
    text = as_homolog(pdb_entry("switched", seed=1), small_protein(), 0.7)
    fold.put("references/sim_A_switched.pdb", text)
    fold.edit("released = 2024-01-01 }\n\n", "released = 2010-01-01 }\n\n")
    fold.edit('kind = "fold"', f'kind = "fold"\nsequence = "{small_protein().chain.sequence}"')
    assert exposures(fold.run())["switched"] == "seen_in_homolog"


def test_templates_count_as_off_only_where_that_is_the_default_or_is_said(fold):
    names = {
        "af2": "unrelaxed_model_1_pred_0.pdb",
        "af2_said": "unrelaxed_model_1_pred_0.pdb",
        "af3": "seed-1_sample-0/model.pdb",
        "openfold": "x_model_1_ptm_unrelaxed.pdb",
        "afdb": "AF-P12345-F1-model_v4.pdb",
        "renamed_af2": "best.pdb",
        "colabfold": "x_unrelaxed_rank_001_alphafold2_ptm_model_1_seed_000.pdb",
        "own": "best.pdb",
    }
    for seed, (method, name) in enumerate(names.items()):
        fold.put(f"{method}/{name}", model_text("switched", seed))
        weights = "alphafold2-monomer" if method in ("renamed_af2", "colabfold") else "w"
        said = "params = { templates = false }\n" if method == "af2_said" else ""
        fold.write(fold.text + entry(method, method, weights=weights) + said)
    credited = "select method from target_verdicts where verdict = ? order by 1"
    assert fold.run().column(credited, UNSEEN_FOUND) == ["af2_said", "colabfold", "m", "own"]
    assert fold.column("select method from recall_by_identity where identity_bin = 'unseen'") == (
        fold.column(credited, UNSEEN_FOUND)
    )
    evidence = "select distinct evidence from target_verdicts where verdict = 'cannot tell'"
    assert "templates = false" in fold.value(evidence)


def test_a_named_template_counts_whatever_the_predictors_config_says(fold):
    fold.put("runs/config.json", '{"use_templates": false, "num_recycles": 3}')
    fold.edit("weights = 'w'", "weights = 'w'\nparams = { template = '2bbb_A' }")
    assert fold.run().column("select distinct has_templates from model_states") == [True]
    assert fold.rows(VERDICT) == [("cannot tell", "templates were on")]


@pytest.mark.parametrize("name", ["2bbb-pdb-bundle.tar.gz", "more.zip", "unmounted"])
def test_an_archive_or_a_lost_folder_may_hold_the_entry(fold, name):
    if "." in name:
        fold.put(f"pdb/{name}", b"")
    else:
        (fold / f"pdb/{name}").symlink_to(fold / "nowhere")
    query = "select exposure, unknown_reason from method_exposure where state = 'switched'"
    assert fold.run().rows(query) == [("unknown", f"pdb/{name} can't be read")]


def test_a_trimmed_copy_does_not_hide_its_entry(fold):
    whole = pdb_entry("switched", seed=1)
    fold.put("pdb/4ddd_clean.pdb", without_residues(whole, range(41, 81)))
    fold.put("pdb/pdb4ddd.ent", whole)
    assert exposures(fold.run())["switched"] == "seen"


def test_a_reference_unlike_the_other_is_a_homolog_and_still_takes_its_models(fold):
    text = as_homolog(pdb_entry("switched", seed=1), small_protein(), 0.7)
    fold.put("references/sim_A_switched.pdb", text)
    fold.put("runs/homolog.pdb", as_homolog(model_text(seed=9).encode(), small_protein(), 0.7))
    fold.edit("released = 2024-01-01 }\n\n", "released = 2010-01-01 }\n\n")
    assert exposures(fold.run())["switched"] == "seen_in_homolog"
    assert fold.value("select count(*) from model_states where path = 'runs/homolog.pdb'") == 1


def test_a_training_chain_that_lacks_a_features_atom_leaves_the_states_open(fold):
    states = "states.near.where = { d = '< 15' }\nstates.far.where = { d = '>= 15' }\n"
    target = f"[targets.x]\nnumbering = 'references/sim_A_native.pdb'\n{states}"
    fold.write(target + "distances = { d = [5, 70] }\n" + fold.text[fold.text.index("[[pred") :])
    assert sorted(exposures(fold.run()).values()) == ["seen", "unseen"]
    fold.put("pdb/2bbb.pdb", without_residues(pdb_entry("switched", seed=1), {70}))
    assert sorted(exposures(fold.run()).values()) == ["seen", "unknown"]


def test_a_chain_on_a_states_side_leaves_it_open_though_it_is_not_in_it(loop):
    closed, wide = (pocket().conformations[state][0] for state in ("closed", "open"))
    beyond = pocket().structure(wide + 0.8 * (wide - closed), np.full(110, 20.0))
    header = b"".join(
        line
        for line in opened().splitlines(True)
        if line[:4] not in (b"ATOM", b"HETA", b"END", b"END\n", b"END ", b"TER ")
    )
    loop.put("pdb/2bbb.pdb", header + pdb_text(beyond).encode())
    assert loop.run().value("select state from pdb_states where pdb_id = '2bbb'") == "other"
    assert exposures(loop)["open"] == "unknown"


def test_a_homolog_that_is_aligned_out_of_register_is_judged_by_its_shape(fold):
    fold.edit('kind = "fold"', 'kind = "domain"')
    sequence = small_protein().chain.sequence
    shifted = sequence[:30] + "G" * 12 + sequence[30:-12]
    fold.put(
        "pdb/2bbb.pdb",
        with_sequence(
            pdb_entry("switched", seed=1),
            small_protein(),
            shifted[:2] + "W" + shifted[3:].replace("L", "M").replace("K", "R"),
        ),
    )
    assert exposures(fold.run())["switched"] in ("unknown", "seen_in_homolog")


def test_two_targets_of_one_protein_are_one_point_of_the_mirroring_test(loop):
    section = pocket().write_references(loop.folder)
    loop.write(loop.text + "\n" + section.replace("targets.sim_loop", "targets.again"))
    loop.run()
    assert loop.value("select count(*) from population_points where basis = 'training'") == 2
    assert loop.value("select n_targets from population_correlations where basis = 'training'") == 1
