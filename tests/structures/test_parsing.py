import gemmi
import numpy as np
import pytest

from foldaudit.lake.structures import StructureWriter, read_structures
from foldaudit.metrics.tm_scores import tm_align
from foldaudit.structures.ids import split_chain_id
from foldaudit.structures.parsing import parse_structure_file, read_structure_file
from harness import DATA, model, model_text

AWKWARD = sorted(path.relative_to(DATA) for path in DATA.glob("awkward/*/*"))


def parse(text, name="x.pdb"):
    return parse_structure_file(text.encode(), name).first


def declared_sequences(file):
    """Return each protein chain's canonical sequence as the mmCIF file itself states it."""
    table = gemmi.cif.read(str(file))[0].find(
        "_entity_poly.", ["type", "pdbx_strand_id", "pdbx_seq_one_letter_code_can"]
    )
    return {
        chain: "".join(row.str(2).split())
        for row in table
        if "peptide" in row.str(0)
        for chain in row.str(1).split(",")
    }


@pytest.mark.parametrize("path", AWKWARD or ["awkward"], ids=str)
def test_every_awkward_chain_has_its_sequence_and_scores_one_against_itself(data, path):
    file = data / path
    chains = read_structure_file(file).first.chains
    plain = gemmi.read_pdb(str(file), 72) if file.suffix == ".ent" else None
    if file.name == "2ZB1.pdb":
        plain = gemmi.read_pdb_string(file.read_text() + "\n")
    plain = plain or gemmi.read_structure(str(file))
    plain.remove_alternative_conformations()
    assert chains
    for name, chain in chains.items():
        expected = [
            r.name
            for r in plain[0][name]
            if r.find_atom("CA", "*", gemmi.Element("C"))
            or (r.find_atom("CA", "*") and r.het_flag == "A")
        ]
        observed = "".join(np.array(list(chain.sequence))[chain.is_observed])
        standard = [
            i
            for i, residue in enumerate(expected[: len(observed)])
            if gemmi.find_tabulated_residue(residue).is_standard()
        ]
        if ".cif" not in file.name:
            assert [observed[i] for i in standard] == [
                gemmi.one_letter_code([expected[i]]) for i in standard
            ]
        elif declared := declared_sequences(file).get(name):
            assert len(chain.sequence) == len(declared)
            assert all(
                ours == theirs or ours == "X"
                for ours, theirs in zip(chain.sequence, declared, strict=True)
            )
        points = chain.structure.xyz[chain.observed_ca_atoms]
        assert tm_align(points[None], points) == pytest.approx(np.ones((1, 2)), abs=1e-5)


def test_selenomethionine_is_methionine_in_both_formats(data):
    pdb, cif = (
        read_structure_file(data / f"awkward/biopython/1A8O.{s}.gz").first for s in ("pdb", "cif")
    )
    assert pdb.chains["A"].sequence == cif.chains["A"].sequence
    assert (
        pdb.chains["A"].sequence.startswith("MDIRQ")
        and pdb.chains["A"].trace_id == cif.chains["A"].trace_id
    )


def test_an_nmr_entry_gives_its_first_model_alone(data):
    file = read_structure_file(data / "awkward/biopython/1LCD.pdb.gz")
    assert file.data.count(b"\nMODEL") == 3 and len(list(file.frames())) == 1
    assert list(file.first.chains) == ["A"]  # not the DNA


def test_the_location_of_highest_occupancy_is_kept_and_hydrogen_and_water_are_not():
    lines = [
        "ATOM      1  N   GLY A   1       0.100   0.100   0.100  1.00 10.00           N",
        "ATOM      2  CA AGLY A   1       1.100   0.100   0.100  0.30 11.00           C",
        "ATOM      3  CA BGLY A   1       1.500   0.200   0.100  0.70 12.00           C",
        "ATOM      4  H   GLY A   1       0.100   1.000   0.100  1.00 13.00           H",
        "TER",
        "HETATM    5 CA    CA A   2       9.000   9.000   9.000  1.00 14.00          CA",
        "HETATM    6  O   HOH A   3       5.000   5.000   5.000  1.00 15.00           O",
        "END\n",
    ]
    structure = parse("\n".join(lines))
    assert structure.xyz.tolist() == [[0.1, 0.1, 0.1], [1.5, 0.2, 0.1], [9, 9, 9]]
    assert structure.chains["A"].sequence == "G" and not structure.has_plddt


def test_a_ter_at_a_missing_loop_does_not_end_the_chain():
    lines = model_text().splitlines()
    middle = next(i for i, line in enumerate(lines) if line[22:26] == "  40")
    assert (
        len(parse("\n".join([*lines[:middle], "TER", *lines[middle:], ""])).chains["A"].sequence)
        == 80
    )


def with_b_factors(change):
    structure = model()
    for site in structure[0].all():
        site.atom.b_iso = change(site.atom)
    return parse(structure.make_pdb_string())


def test_plddt_comes_on_one_scale():
    in_percent = with_b_factors(lambda atom: round(atom.b_iso))
    as_share = with_b_factors(lambda atom: round(atom.b_iso) / 100)
    assert as_share.has_plddt and (as_share.b_factors == in_percent.b_factors).all()


@pytest.mark.parametrize(
    "change",
    [
        lambda atom: 20,
        lambda atom: atom.b_iso + 50,
        lambda atom: 30 + 2 * (atom.name not in ["N", "CA", "C", "O"]),
    ],
    ids=["constant", "over 100", "higher in side chains"],
)
def test_other_b_factors_are_no_plddt(change):
    assert not with_b_factors(change).has_plddt


def test_an_experiment_without_its_header_has_no_plddt(data):
    assert not read_structure_file(
        data / "af2_benchmark/data/clean_chains/2oug_C.pdb"
    ).first.has_plddt


def test_a_structure_comes_back_from_the_lake_unchanged(data, tmp_path):
    structures = [read_structure_file(data / path).first for path in AWKWARD]
    writer = StructureWriter(tmp_path)
    for structure in structures:
        writer.add(structure)
    ((part, _),) = writer.finish()
    ids = {structure.id for structure in structures}
    assert {structure.id for structure in read_structures(tmp_path / part.path, ids)} == ids


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1h38D", ("1h38", "D")),
        ("1H38_d", ("1h38", "d")),
        ("1e10", ("1e10", None)),
        ("6CYG.A", ("6cyg", "A")),
        ("PDB_00001ABC_AAA", ("1abc", "AAA")),
        ("pdb_1000axyz_B", ("pdb_1000axyz", "B")),
        ("RfaH", None),
    ],
)
def test_ids(text, expected):
    assert split_chain_id(text) == expected
