"""The demo's findings against the truth that it was written from."""

import duckdb
import pytest

import foldaudit
from foldaudit.lake.columns import COLUMNS
from foldaudit.lake.tables import TABLES
from foldaudit.simulation.demo import FOLD_TRUTH
from foldaudit.structures.ids import split_chain_id


@pytest.mark.parametrize("method", FOLD_TRUTH)
def test_states_successes_and_false_positives_are_the_planned_ones(demo, method):
    for letter, (native, switched, wrong, unsure) in zip("ABCD", FOLD_TRUTH[method], strict=True):
        where = f"where method = '{method}' and target = 'sim_globin_{letter}'"
        counts = dict(demo.rows(f"select state, n_models from state_counts {where}"))
        assert counts == {"native": native, "switched": switched, "other": wrong + unsure}
        assert demo.value(f"select is_success from target_success {where}") == bool(
            native and switched
        )
        rates = demo.rows(f"select n_false, n_confident from false_positive_rates {where}")
        assert rates == [(wrong, native + switched + wrong)]


def test_plain_duckdb_reads_every_view_of_a_lone_copy(demo, tmp_path, monkeypatch):
    copy = tmp_path / "renamed.duckdb"
    copy.write_bytes((demo.lake / "warehouse.duckdb").read_bytes())
    monkeypatch.chdir(tmp_path)
    with duckdb.connect(copy, read_only=True) as plain, foldaudit.connect(demo.folder) as own:
        for (view,) in plain.sql(
            "select schema_name || '.' || view_name from duckdb_views() where not internal"
        ).fetchall():
            assert len(plain.sql(f"from {view}").fetchall()) == len(own.sql(f"from {view}"))


def test_every_view_and_column_has_a_comment(demo):
    uncommented = """
        select table_name, column_name from duckdb_columns()
        where database_name = 'warehouse' and schema_name = 'main' and comment is null
        union all
        select view_name, null from duckdb_views() where not internal and coalesce(comment, '') = ''
    """
    assert demo.rows(uncommented) == []


def test_every_declared_column_is_in_use(demo):
    used = set(
        demo.column("select column_name from duckdb_columns() where database_name = 'warehouse'")
    )
    assert (
        set(COLUMNS) - used - {name for table in TABLES.values() for name in table.columns} == set()
    )


def test_the_connection_is_read_only(demo):
    with (
        foldaudit.connect(demo.folder) as connection,
        pytest.raises(duckdb.Error, match="read-only"),
    ):
        connection.execute("delete from stored.models")


def test_a_cursor_sees_the_views_too(demo):
    with foldaudit.connect(demo.folder) as connection:
        assert connection.cursor().sql("select count(*) from files").fetchall()[0][0] > 0


def test_plumbing_is_in_its_own_schema_and_still_answers_to_its_name(demo):
    schema = "select schema_name from duckdb_views() where view_name = 'rule_tests'"
    assert demo.value(schema) == "internal" and demo.rows("from chain_states limit 1")


@pytest.mark.parametrize(
    "text", ["2OUG_C", "6cyg.A", "1h38D", " pdb_00002oug ", "PDB_1000AXYZ_b", "2oug_", "RfaH"]
)
def test_sql_and_python_split_an_id_alike(demo, text):
    (parts,) = demo.rows("select pdb_id_of($1), chain_of($1)", text)
    assert parts == (split_chain_id(text) or (None, None))
