"""Several chains under one id are parted, and one chain with gaps is not."""

import gemmi
import numpy as np
import pytest

from foldaudit._base.errors import BadFileError
from foldaudit.structures.parsing import parse_structure_file
from structures.pdb_lines import (
    atoms,
    moved,
    number,
    put,
    read,
    renumbered,
    residues,
    summary,
    with_b,
)

FIRST = atoms(1)
SECONDS = {"twice": moved(atoms(2)), "two": moved(atoms(2, "B"))}
GAPPED = residues(FIRST, 1, 30), residues(FIRST, 43, 80)


def linker(letters, after):
    names = [gemmi.expand_one_letter(letter, gemmi.ResidueKind.AA) for letter in letters]
    return [
        f"ATOM      1  CA  {name} A{after + i:4d}    {3.8 * i:8.3f}  70.000  70.000  1.00 30.00"
        for i, name in enumerate(names, start=1)
    ]


def linked(letters):
    return lambda b: [*FIRST, *linker(letters, 80), *renumbered(b, 80 + len(letters))]


PARTINGS = {
    "TER": lambda b: [*FIRST, "TER", *renumbered(b, 80)],
    "TER and no id": lambda b: [*put(FIRST, 21, " "), "TER", *put(renumbered(b, 80), 21, " ")],
    "TER and restart": lambda b: [*FIRST, "TER", *b],
    "segment": lambda b: [*put(FIRST, 72, "PROA"), *put(renumbered(b, 80), 72, "PROB")],
    "segment and restart": lambda b: [*put(FIRST, 72, "PROA"), *put(b, 72, "PROB")],
    "jump": lambda b: [*FIRST, *renumbered(b, 280)],
    "restart": lambda b: [*FIRST, *b],
    "restart, lower": lambda b: [*renumbered(FIRST, 40), *b],
    "restart, apart": lambda b: [*renumbered(FIRST, 300), *b],
    "glycines": linked("G" * 25),
    "GGGGS": linked("GGGGS" * 6),
}


@pytest.mark.parametrize("second", SECONDS)
@pytest.mark.parametrize("parting", PARTINGS)
def test_each_chain_has_its_own_atoms_and_plddt(parting, second):
    lines = PARTINGS[parting](SECONDS[second])
    structure = read(*lines)
    assert summary(structure) == summary(read(*FIRST)) + summary(read(*SECONDS[second]))
    assert list(structure.chains) == ["A", "B"] and structure.has_plddt
    assert len(structure.xyz) == sum(line.startswith("ATOM") for line in lines)


@pytest.mark.parametrize("parting", ["TER", "segment", "jump", "restart"])
def test_a_simulation_is_parted_too(parting):
    lines = PARTINGS[parting](SECONDS["two"])
    assert len(read(*(x if x == "TER" else put([x], 60, "  0.00")[0] for x in lines)).chains) == 2


@pytest.mark.parametrize("join", [linked("GGSGG"), lambda b: [*FIRST, *renumbered(b, 112)]])
def test_a_copy_needs_only_a_short_linker_or_jump(join):
    assert len(read(*join(SECONDS["twice"])).chains) == 2


def test_a_copy_that_lacks_its_start_is_parted():
    short = renumbered(residues(SECONDS["twice"], 26, 80), 100)
    assert len(read(*FIRST, "TER", *short).chains) == 2


def test_a_permutant_that_lacks_residues_at_its_cut_is_one_chain():
    assert len(read(*residues(FIRST, 44, 80), *residues(FIRST, 1, 40)).chains) == 1


def test_new_ids_pass_over_those_in_use():
    lines = [*FIRST, *SECONDS["two"], *moved(FIRST, 200), *put(moved(FIRST, 300), 21, "B")]
    assert sorted(read(*lines).chains) == ["A", "B", "C", "D"]


@pytest.mark.parametrize(("label", "shift"), [("A", 0), ("B", 0), ("B", 80), ("A", 280)])
@pytest.mark.parametrize("second", SECONDS)
def test_chains_under_one_author_id_in_mmcif(second, label, shift):
    columns = "id type_symbol label_atom_id label_alt_id label_comp_id label_asym_id auth_asym_id"
    columns += " auth_seq_id Cartn_x Cartn_y Cartn_z B_iso_or_equiv"
    rows = [
        f"1 {x[77]} {x[12:16]} . {x[17:20]} {own} A {x[22:26]} {x[30:38]} {x[38:46]} {x[46:54]} {x[60:66]}"
        for own, lines in (("A", FIRST), (label, renumbered(SECONDS[second], shift)))
        for x in lines
    ]
    text = "\n".join(["data_x", "loop_", *(f"_atom_site.{c}" for c in columns.split()), *rows])
    structure = parse_structure_file(text.encode(), "x.cif").first
    assert summary(structure) == summary(read(*FIRST)) + summary(read(*SECONDS[second]))


def exploded(lines):
    random = np.random.default_rng(0)
    return put(lines, 30, lambda _: f"{random.uniform(-200, 200):8.3f}")


ONE_CHAIN = {
    "a missing loop": [*GAPPED[0], *GAPPED[1]],
    "TER at a missing loop": [*GAPPED[0], "TER", *GAPPED[1]],
    "a segment for each fragment": [*put(GAPPED[0], 72, "PROA"), *put(GAPPED[1], 72, "PROB")],
    "TER at a loop that is numbered too short": [*GAPPED[0], "TER", *renumbered(GAPPED[1], -11)],
    "renumbered across a gap": [*GAPPED[0], *renumbered(GAPPED[1], -12)],
    "TER at a bond": [*residues(FIRST, 1, 30), "TER", *residues(FIRST, 31, 80)],
    "a restart at a bond": [*residues(FIRST, 1, 40), *renumbered(residues(FIRST, 41, 80), -40)],
    "a domain numbered apart": [*GAPPED[0], *renumbered(SECONDS["two"], 1000), *GAPPED[1]],
    "a permutant": [*residues(FIRST, 41, 80), *residues(FIRST, 1, 40)],
    "an antibody's linker": linked("GGGGS" * 3)(SECONDS["two"]),
    "exploded": exploded(FIRST),
    "cut by a box": [*residues(FIRST, 1, 30), *moved(residues(FIRST, 31, 80), 70)],
    "a crystal": ["EXPDTA    X-RAY DIFFRACTION", *GAPPED[0], "TER", *renumbered(GAPPED[1], 300)],
    "a crystal with no header": with_b([*GAPPED[0], *renumbered(GAPPED[1], 300)], lambda b: b + 30),
}


@pytest.mark.parametrize("case", ONE_CHAIN)
def test_one_chain_stays_one(case):
    lines = ONE_CHAIN[case]
    ((name, chain),) = read(*lines).chains.items()
    assert (name, len(chain.sequence)) == ("A", sum(line[12:16] == " CA " for line in lines))


@pytest.mark.parametrize("between", [[], ["TER"]])
@pytest.mark.parametrize("seed", [1, 2])
def test_copies_in_one_place_are_no_complex(between, seed):
    with pytest.raises(BadFileError, match="there twice"):
        read(*FIRST, *between, *atoms(seed))


def test_a_modified_residue_after_a_ter_stays_in_its_chain():
    second = [f"HETATM{x[6:17]}MSE{x[20:]}" if number(x) == 9 else x for x in SECONDS["two"]]
    assert read(*FIRST, "TER", *second).chains["B"].sequence[8] == "M"
