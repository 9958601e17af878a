"""A file in a force field's dialect, or cut by its box, gives what the clean file does."""

import gemmi
import numpy as np
import pytest

from structures.pdb_lines import atoms, moved, number, opened, put, read, summary, with_b

CLEAN = atoms()
OXT = [CLEAN[-1][:12] + " OXT" + CLEAN[-1][16:30] + "  11.000  12.000  13.000" + CLEAN[-1][54:]]


def renamed(lines, names):
    return put(lines, 17, lambda line: names.get(line[17:20], line[17:20]).ljust(4))


@pytest.mark.parametrize("chain", ["A", " "])
@pytest.mark.parametrize(
    "names",
    [
        {"HIS": "HISB", "LYS": "LYSH", "CYS": "CYS2", "ASP": "ASPH"},
        {"HIS": "HISE", "LYS": "LYSN", "GLU": "GLUP", "SER": "SERP", "ARG": "ARGN"},
        {"HIS": "NHIE", "ASP": "NASP", "LEU": "CLEU", "ALA": "CALA"},
    ],
)
def test_four_letter_names(names, chain):
    lines = put(CLEAN, 21, chain)
    assert renamed(lines, names) != lines and read(*renamed(lines, names)).id == read(*lines).id


def test_older_force_fields_names():
    lines = renamed(CLEAN, {"LYS": "LYP ", "HIS": "HSC "})
    assert lines != CLEAN and summary(read(*lines)) == summary(read(*CLEAN))


def test_a_two_letter_chain_id_is_no_part_of_a_name():
    structure = read(*CLEAN, *put(moved(CLEAN), 20, "HA"))
    assert [(name, len(c.sequence)) for name, c in structure.chains.items()] == [
        ("A", 80),
        ("HA", 80),
    ]


@pytest.mark.parametrize("ter", [[], ["TER"]])
def test_three_letter_protonation_states(ter):
    lines = renamed(CLEAN, {"HIS": "HSD", "LYS": "LSN", "ASP": "ASH", "GLU": "GL4"})
    start = next(i for i, line in enumerate(lines) if number(line) == 5)
    assert summary(read(*lines[:start], *ter, *lines[start:])) == summary(read(*CLEAN))


@pytest.mark.parametrize(
    "has_segment",
    [
        lambda line: line[12:16] != " CA ",
        lambda line: number(line) != 7 or line[12:16] == " N  ",
        lambda line: number(line) > 40,
        lambda line: line[12:16] == " O  ",
    ],
)
def test_segment_ids_on_some_atoms_only(has_segment):
    lines = put(CLEAN, 72, lambda line: "PROA" if has_segment(line) else "    ")
    assert read(*lines).id == read(*CLEAN).id


@pytest.mark.parametrize("names", [(" OC1", " OC2"), (" OT1", " OT2"), (" O1 ", " O2 ")])
def test_terminal_oxygens(names):
    new = dict(zip((" O  ", " OXT"), names, strict=True))
    lines = put(CLEAN + OXT, 12, lambda x: new.get(x[12:16], "") if number(x) == 80 else "")
    assert read(*lines).id == read(*CLEAN, *OXT).id


def test_atoms_that_are_added_after_the_chain_join_their_residue():
    assert read(*CLEAN, "TER", *OXT).id == read(*CLEAN, *OXT).id


def test_a_topology_counts_atoms_in_the_order_of_its_lines():
    ion = "HETATM    1 ZN    ZN A 900       1.000   2.000   3.000  1.00 50.00          ZN"
    lines = [*CLEAN, *put(moved(CLEAN), 21, "B"), ion, *OXT]
    file = opened(*lines, "END")
    assert (xyz_of(lines)[file.selection.atoms] == file.first.xyz).all()


FRAME = with_b(CLEAN, lambda _: 0)


def xyz_of(lines):
    return np.array([[float(line[at : at + 8]) for at in (30, 38, 46)] for line in lines])


def wrapped(lines, cell):
    """Put each atom into a box whose corner is at the protein's centre."""
    box, xyz = np.array(gemmi.UnitCell(*cell).orth.mat.tolist()).T, xyz_of(lines)
    inside = xyz - np.floor((xyz - xyz.mean(axis=0)) @ np.linalg.inv(box)) @ box
    rows = iter(inside)
    return put(lines, 30, lambda _: "{:8.3f}{:8.3f}{:8.3f}".format(*next(rows)))


def cryst1(cell, group="P 1"):
    return "CRYST1{:9.3f}{:9.3f}{:9.3f}{:7.2f}{:7.2f}{:7.2f} {}".format(*cell, group)


def is_whole(structure, lines=FRAME):
    return np.ptp(structure.xyz - xyz_of(lines), axis=0).max() < 0.003


CUBE, DODECAHEDRON = (70, 70, 70, 90, 90, 90), (75, 75, 75, 60, 60, 90)


@pytest.mark.parametrize("cell", [CUBE, DODECAHEDRON])
def test_a_complex_is_made_whole(cell):
    lines = [*FRAME, *put(moved(FRAME, 20), 21, "B")]
    assert not is_whole(read(*wrapped(lines, cell)), lines)
    assert is_whole(read(cryst1(cell), *wrapped(lines, cell)), lines)


def test_each_frame_has_its_own_box_or_the_last_one_given():
    larger = (80, 80, 80, 90, 90, 90)
    lines = [cryst1(CUBE), *wrapped(FRAME, CUBE), "ENDMDL", cryst1(larger)]
    lines += [*wrapped(FRAME, larger), "END"] * 2
    assert [is_whole(frame) for frame in opened(*lines).frames()] == [True] * 3


@pytest.mark.parametrize(
    "header",
    [
        [cryst1((1, 1, 1, 90, 90, 90))],
        [cryst1((50, 50, 50, 90, 90, 90))],
        [cryst1(CUBE, "P 21 21 21")],
        ["EXPDTA    X-RAY DIFFRACTION", cryst1(CUBE)],
    ],
)
def test_a_placeholder_or_a_crystals_cell_moves_nothing(header):
    lines = wrapped(FRAME, CUBE)
    assert (read(*header, *lines).xyz == xyz_of(lines)).all()
