"""Backing up, restoring and checking."""

import shutil
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from astragal.errors import NotAllowed, Refusal
from astragal.table import Database, Lobby, backups, database
from astragal.table.checking import faults_in
from tests.databases import places, run_sql
from tests.toy_game import GAME
from tests.toy_game.table import ToyTable


def step(toy):
    return toy.act(toy.ada, "adjust", "ada", field="steps", by=1)


def restore(toy, path, **which):
    with backups.opened(path, lambda _: GAME) as backup:
        return backups.restore(toy.table, backup, **which)


def test_a_restore_puts_back_one_campaign_and_leaves_the_rest(new_database, tmp_path):
    toy = ToyTable(where=(where := new_database()))
    other = ToyTable(where=where)
    first = step(toy)
    then = toy.table.view(toy.gm)
    backups.back_up(toy.table.database, file := tmp_path / "backup")
    step(toy), step(other)
    heard = []
    toy.table.listeners.append(heard.append)

    restore(toy, file, campaigns=[toy.gm.campaign])
    assert toy.table.view(toy.gm) == then
    assert (other["ada"].steps, heard) == (1, [toy.gm.campaign])
    toy.undo(first)
    assert (toy["ada"].steps, faults_in(toy.table, toy.gm.campaign)) == (0, [])

    (just_before,) = backups.backups_of(toy.table, toy.gm.campaign)
    restore(toy, just_before.path)
    assert toy["ada"].steps == 2


@pytest.mark.parametrize("onto", ["sqlite", "postgresql"])
def test_a_backup_moves_a_table_to_either_kind_of_database(new_database, onto, tmp_path):
    toy = ToyTable(where=new_database())
    toy.act(toy.ada, "climb", dice=[3])
    seat, key = Lobby(toy.table).recover_gm(toy.gm.campaign)
    then = toy.table.view(seat)
    assert then.questions
    backups.back_up(toy.table.database, file := tmp_path / "backup")
    with places(onto, tmp_path) as new:
        toy.table.database = Database(new())
        restore(toy, file)
        assert toy.table.view(Lobby(toy.table).seat_for(key)) == then
        toy.answer(toy.ada)
        assert toy.questions(toy.gm) == []


def test_a_restore_brings_back_no_key_or_invitation_that_was_withdrawn(new_database, tmp_path):
    toy = ToyTable(where=(where := new_database()))
    lobby = Lobby(toy.table)
    _, old_key = lobby.recover_gm(toy.gm.campaign)
    backups.back_up(toy.table.database, file := tmp_path / "backup")
    run_sql(where, "DELETE FROM keys")
    _, new_key = lobby.recover_gm(toy.gm.campaign)
    lobby.renew_invitation(toy.gm)
    code = toy.table.view(toy.gm).invitation
    _, latecomer = lobby.join(code, "Late")

    restore(toy, file)
    assert toy.table.view(lobby.seat_for(new_key)).invitation == code
    for key in (old_key, latecomer):
        with pytest.raises(NotAllowed):
            lobby.seat_for(key)


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        ("DELETE FROM entries WHERE kind IN ('adjust', 'climb')", "“Ada” is not as the log leaves"),
        ("DELETE FROM records WHERE id = 'bo'", "“Bo” is not as the log leaves it"),
        ("UPDATE records SET data = '{' WHERE id = 'bo'", "it cannot be read"),
        ("DELETE FROM entries WHERE kind = 'climb'", "a paused “climb” is not in the log"),
        ("DELETE FROM entries WHERE number = 1", "does not find “Ada” as the log had left it"),
    ],
)
def test_damage_is_found_and_a_damaged_backup_changes_nothing(tmp_path, damage, fault):
    toy = ToyTable(where=tmp_path / "db")
    step(toy), toy.act(toy.ada, "climb", dice=[3])
    assert faults_in(toy.table, toy.gm.campaign) == []
    backups.back_up(toy.table.database, file := tmp_path / "backup")
    run_sql(file, damage)
    with backups.opened(file, lambda _: GAME) as backup:
        assert any(fault in found for found in faults_in(backup, toy.gm.campaign))
    before = toy.rows()
    with pytest.raises(Refusal, match="is damaged"):
        restore(toy, file)
    assert toy.rows() == before


def test_only_the_latest_backups_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(backups, "KEPT", 2)
    toy, start = ToyTable(where=tmp_path / "db"), datetime(2030, 1, 1, tzinfo=UTC)
    for day in range(backups.KEPT + 2):
        toy.table.clock = lambda day=day: start + timedelta(day)
        backups.keep_a_copy(toy.table, toy.gm.campaign, backups.SESSION_END)
    days = [backup.taken.day for backup in backups.backups_of(toy.table, toy.gm.campaign)]
    assert days == [4, 3]


@pytest.fixture
def next_version(tmp_path, monkeypatch):
    def add(upgrade):
        folder = tmp_path / "migrations"
        shutil.copytree(Path(database.__file__).with_name("migrations"), folder)
        script = "from alembic import op\nrevision, down_revision = 'next', '1'\n"
        script += f"def upgrade(): {upgrade}"
        (folder / "versions" / "next.py").write_text(script)
        monkeypatch.setattr(database, "MIGRATIONS", str(folder))

    return add


def test_a_backup_is_taken_before_a_migration(new_database, next_version):
    step(toy := ToyTable(where=(where := new_database())))
    toy.table.database.close()
    next_version("op.execute(\"UPDATE campaigns SET name = 'Migrated'\")")
    with closing(Database(where)) as migrated:
        (backup,) = migrated.backups.glob("*-before-upgrade-from-1.sqlite")
    assert run_sql(where, "SELECT name FROM campaigns") == [("Migrated",)]
    assert run_sql(backup, "SELECT name FROM campaigns") == [(GAME.ready.name,)]
    Database(where).close()
    assert list(migrated.backups.iterdir()) == [backup]
    with backups.opened(backup, lambda _: GAME) as old:
        assert old.view(toy.gm).records["ada"].steps == 1


def test_no_migration_runs_if_its_backup_cannot_be_written(tmp_path, next_version):
    ToyTable(where=tmp_path / "db").table.database.close()
    (tmp_path / "db-backups").write_text("A file, where the folder would be")
    next_version("op.drop_table('records')")
    with pytest.raises(Refusal, match="could not be written"):
        Database(tmp_path / "db")
    assert run_sql(tmp_path / "db", "SELECT * FROM alembic_version") == [("1",)]
