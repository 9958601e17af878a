import csv
import io

import gemmi
import numpy as np
import pytest

import foldaudit
from foldaudit._base.errors import UserError
from foldaudit.lake.store import Lake
from foldaudit.structures.parsing import parse_structure_file, read_structure_file
from foldaudit.structures.writing import structure_text
from foldaudit.warehouse.export import export_models
from foldaudit.warehouse.querying import explained_errors, user_query
from harness import Project, command, job, small_protein

ODD = """é [a] "q" ../x'; drop table files; --"""


def export(project, query, folder, **options):
    with foldaudit.connect(project.folder) as connection:
        return list(export_models(connection, Lake(project.lake), query, folder, **options))


def atoms(file):
    structure = gemmi.read_structure(str(file))
    sites = list(structure[0].all())
    names = [(site.residue.seqid.num, site.residue.name, site.atom.name) for site in sites]
    return names, np.array([[*site.atom.pos.tolist(), site.atom.b_iso] for site in sites])


@pytest.mark.parametrize("suffix", ["cif", "pdb"])
def test_an_export_gives_back_the_atoms_and_the_plddt(demo, tmp_path, suffix):
    query = "from model_states order by model_id limit 1"
    (file,) = export(demo, query, tmp_path, suffix=suffix, is_superposed=False)
    (names, numbers), (own_names, own_numbers) = (
        atoms(file),
        atoms(demo / demo.value(f"select path {query}")),
    )
    assert names == own_names and "SIMULATED" in file.read_text()
    np.testing.assert_allclose(numbers, own_numbers, atol=1e-5)


@pytest.mark.parametrize(("state", "options"), [("closed", {}), ("open", {"reference": "open"})])
def test_models_are_laid_on_the_reference(demo, tmp_path, state, options):
    files = export(
        demo,
        f"from model_states where target = 'sim_pocket_4' and state = '{state}'",
        tmp_path,
        **options,
    )
    _, reference = atoms(demo / f"references/sim_pocket_4_{state}.pdb")
    assert len(files) >= 5
    for file in files:
        xyz = atoms(file)[1][:, :3]
        assert np.sqrt(((xyz - reference[: len(xyz), :3]) ** 2).sum(axis=1).mean()) < 1


def test_a_complex_with_ligands_and_missing_residues_survives_mmcif_and_refuses_pdb(data):
    structure = read_structure_file(data / "awkward/fpocket/7z9t.cif.gz").first
    arguments = structure.topology, structure.xyz, structure.b_factors / 100
    again = parse_structure_file(structure_text(*arguments, "cif", "x").encode(), "x.cif").first
    assert (
        again.topology.json == structure.topology.json
        and (again.coordinates == structure.coordinates).all()
    )
    with pytest.raises(UserError, match="too long for PDB format"):
        structure_text(*arguments, "pdb", "x")


def test_a_model_comes_back_in_python(demo):
    ((model_id, path),) = demo.rows("select model_id, path from model_states limit 1")
    assert (
        foldaudit.load_model(demo.folder, model_id).id == read_structure_file(demo / path).first.id
    )


@pytest.mark.parametrize(
    "query",
    [
        "copy files to '{lake}/warehouse.duckdb'",
        "select 1; copy files to '{lake}/manifest.json'",
        "explain analyze copy files to '{lake}/manifest.json'",
        "create table x as from files; from x",
        "create or replace view files as select 1; from files",
        "delete from stored.models",
        "attach '{lake}/new.duckdb'",
        "set enable_external_access = true",
        "select * from query('copy files to ''{lake}/x''')",
        "from enable_logging(storage = 'file', storage_path = '{lake}/log')",
    ],
)
def test_sql_cannot_change_the_lake(demo, query):
    def listing():
        return {file: file.stat().st_mtime_ns for file in demo.lake.iterdir()}

    before = listing()
    with (
        foldaudit.connect(demo.folder) as connection,
        pytest.raises(UserError),
        explained_errors(connection),
    ):
        user_query(connection, query.format(lake=demo.lake)).fetchall()
    assert listing() == before


@pytest.mark.parametrize(
    "query",
    ["pivot files on status", "describe files", "summarize files", "from in_training('2oug');"],
)
def test_every_kind_of_query_works(demo, query):
    with foldaudit.connect(demo.folder) as connection:
        assert user_query(connection, query).fetchall()


def test_output_cannot_land_on_the_lake(demo):
    result = command(
        "sql", demo.folder, "from files", "--out", demo.lake / "tables" / ".." / "manifest.json"
    )
    assert result.returncode == 2 and "part of the lake" in result.stderr


def test_csv_holds_no_formula_and_keeps_its_numbers(demo):
    query = """select '=1+1' as "@a", ' +x' as b, -1.5 as c, e'a,"b"\\nc' as d, null as e"""
    rows = list(
        csv.reader(io.StringIO(command("sql", demo.folder, query, "--format", "csv").stdout))
    )
    assert rows == [["'@a", "b", "c", "d", "e"], ["'=1+1", "' +x", "-1.5", 'a,"b"\nc', ""]]


def test_names_are_just_text(tmp_path):
    folder = tmp_path / ODD.replace("/", "_") / "{x}*"
    section = small_protein().write_references(folder)
    quoted = f"'''{ODD}'''"
    key = '"' + ODD.replace('"', '\\"') + '"'
    section = section.replace("sim_A]", f"{key}]").replace("states.switched", f"states.{key}")
    runs = ODD.replace("/", "_")
    project = Project(
        folder,
        f"{section}[[predictions]]\npath = '''{runs}'''\nmethod = {quoted}\ntarget = {quoted}\n",
    )
    job(project / runs)
    assert command("run", folder).returncode == 0
    assert project.rows("select target, method, is_success from target_success") == [
        (ODD, ODD, True)
    ]
    assert ODD in project.states()
    files = export(project, "from model_states", tmp_path / "out")
    assert len(files) == 3 and sorted(files) == sorted((tmp_path / "out").iterdir())


def test_a_column_of_another_view_is_pointed_to(demo):
    result = command("sql", demo.folder, "select tm_region from model_states")
    assert result.returncode == 2 and "tm_region is in model_scores" in result.stderr
