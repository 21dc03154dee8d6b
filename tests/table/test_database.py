"""Opening a database, and writing to it from two places."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect, make_url

from astragal.errors import Refusal
from astragal.table import Act, Database, Lobby, Table, schema
from tests.databases import run_sql, server
from tests.toy_game import GAME
from tests.toy_game.table import ToyTable


def test_the_migrations_build_the_schema(new_database):
    with closing(Database(new_database())) as database, database.reading() as db:
        assert compare_metadata(MigrationContext.configure(db), schema.metadata) == []
        for name, table in schema.metadata.tables.items():
            key = inspect(db).get_pk_constraint(name)["constrained_columns"]
            assert key == [column.name for column in table.primary_key]


def test_a_database_from_a_newer_version_is_refused(new_database):
    Database(where := new_database()).close()
    run_sql(where, "UPDATE alembic_version SET version_num = '999'")
    with pytest.raises(Refusal, match="from a newer Astragal"):
        Database(where)


def test_another_programs_tables_are_left_alone(new_database):
    run_sql(where := new_database(), "CREATE TABLE recipes (name text)")
    with pytest.raises(Refusal, match="belongs to another program"):
        Database(where)
    with pytest.raises(Exception, match="campaigns"):
        run_sql(where, "SELECT * FROM campaigns")


def test_a_server_that_will_not_have_us_is_named_without_the_password():
    wrong = make_url(server()).set(password="hunter2").render_as_string(hide_password=False)
    with pytest.raises(Refusal, match=r"astragal:\*\*\*@127.0.0.1.*cannot be opened") as refusal:
        Database(wrong)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("text", ["a\0b", "a\ud800b"])
def test_text_that_no_database_can_hold_is_refused_or_not_found(new_database, text):
    toy = ToyTable(where=new_database())
    for ask in (
        lambda: toy.table.search(toy.gm, text)[0],
        lambda: toy.table.card(toy.gm, text),
        lambda: toy.table.picture(toy.gm, text),
        lambda: Lobby(toy.table).recover_gm(text),
        lambda: toy.act(toy.gm, "say", text=text) and None,
    ):
        with suppress(Refusal):
            assert not ask()
    assert toy.act(toy.gm, "say", text="Still here")


def test_a_file_that_is_not_a_database_is_refused_and_left_alone(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("Dear diary. " * 100)
    with pytest.raises(Refusal, match=r"notes.txt cannot be opened \(file is not a database\)"):
        Database(notes)
    assert notes.read_text() == "Dear diary. " * 100


def test_another_programs_database_is_refused_and_left_alone(tmp_path):
    run_sql(tmp_path / "db", "CREATE TABLE recipes (name)")
    before = (tmp_path / "db").read_bytes()
    with pytest.raises(Refusal, match="belongs to another program"):
        Database(tmp_path / "db")
    assert (tmp_path / "db").read_bytes() == before


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(Refusal, match="cannot be opened"):
        Database(tmp_path)


def test_a_file_is_opened_in_wal_mode(tmp_path):
    Database(tmp_path / "new" / "db").close()
    assert run_sql(tmp_path / "new" / "db", "PRAGMA journal_mode") == [("wal",)]


def test_many_threads_can_open_new_databases_at_once(tmp_path):
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda n: Database(tmp_path / str(n % 2)).close(), range(8)))


def test_two_threads_racing_400_changes_store_all_400(new_database):
    toy = ToyTable(where=(where := new_database()))

    def climb(seat):
        table = Table(Database(where), find_game=lambda _: GAME)
        for _ in range(200):
            table.act(seat, Act("adjust", "ada", {"field": "steps", "by": 1}))
        table.database.close()

    with ThreadPoolExecutor(2) as threads:
        list(threads.map(climb, (toy.ada, toy.gm)))
    assert toy["ada"].steps == 400
