"""A server that is killed, a disk that fills and a connection that drops."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta
from queue import SimpleQueue
from threading import Barrier

import pytest
from sqlalchemy import event

from astragal.errors import Unavailable
from astragal.games.moons.home import PACK
from astragal.games.moons.ledger import Claim
from astragal.games.moons.sheet import Changed, Npc
from astragal.rules.records import Settings
from astragal.table import Act, Database, Lobby, Table
from astragal.table.checking import faults_in
from astragal.table.watching import watching
from benchmarks import kills
from benchmarks.servers import running
from tests.databases import run_sql
from tests.toy_game import GAME
from tests.toy_game.table import ToyTable

on_postgres = pytest.mark.parametrize("new_database", ["postgresql"], indirect=True)
STEP = {"field": "steps", "by": 1}
OURS = "FROM pg_stat_activity WHERE application_name = 'astragal' AND datname = current_database()"


def another_worker(where, **more):
    return Table(Database(where), find_game=lambda _: GAME, **more)


def test_killing_the_server_loses_nothing(new_database):
    seen, faults = kills.run(new_database(), 3)
    assert faults == []
    assert seen["kills"] == 3
    assert seen["acknowledged"] >= 24


def test_of_two_seats_racing_for_the_last_claim_through_two_workers_one_gets_it(new_database):
    """Each rolls a 6 against the same foe, and is offered the pack's one Claim over them."""
    with closing(Database(where := new_database())) as database:
        table, races = Table(database), []
        lobby = Lobby(table)
        for _ in range(6):
            cast = [Changed(id=who, red=True) for who in ("ada", "bo")] + [Npc(id="foe")]
            last = Claim(id="last", holder=PACK, target="foe", reason="")
            gm, _ = lobby.create("moons", "A race", [Settings(real_dice=True), *cast, last])
            racers = []
            for who in ("ada", "bo"):
                seat, key = lobby.join(table.view(gm).invitation, who, who)
                table.act(seat, Act("sway", who, {"against": "foe"}, dice=[3, 3]))
                (question,) = [shown for shown in table.questions(seat) if shown.mine]
                racers.append((key, question.id))
            races.append((gm, racers))

        def lean(worker, racer):
            start.wait()
            answer = {"question": racer[1], "answer": "help:last"}
            return worker.call("POST", "/api/answer", racer[0], **answer)[0]

        start = Barrier(2)
        with running(where) as one, running(where) as other, ThreadPoolExecutor(2) as threads:
            for gm, racers in races:
                assert sorted(threads.map(lean, (one, other), racers)) == [200, 400]
                view = table.view(gm)
                assert "last" not in view.records
                assert [card.outcome for card in view.story].count("costly_hit") == 1
                assert faults_in(table, gm.campaign) == []


def test_a_full_disk_is_named_and_play_goes_on_once_there_is_room(tmp_path):
    """SQLite reports a file at its most pages just as it does a full disk."""
    toy, most = ToyTable(where=tmp_path / "db"), [1]

    @event.listens_for(toy.table.database.backend.engine, "checkout")
    def limit(connection, *_):
        connection.execute(f"PRAGMA max_page_count = {most[0]}")

    before, post = toy.rows(), Act("say", inputs={"text": "x" * 9000}, key="once")
    with pytest.raises(Unavailable, match="disk is full; free some space, and try again"):
        toy.send(toy.ada, post)
    assert toy.rows() == before
    most[0] = 10**6
    assert toy.lines(toy.send(toy.ada, post)) == ["x" * 9000]


@on_postgres
def test_a_connection_lost_while_idle_is_never_noticed(new_database):
    toy = ToyTable(where=(where := new_database()))
    assert run_sql(where, f"SELECT pg_terminate_backend(pid, 5000) {OURS}")
    toy.act(toy.ada, "adjust", "ada", **STEP)
    assert toy["ada"].steps == 1


@on_postgres
def test_a_connection_lost_in_an_action_is_named_and_a_retry_acts_once(new_database):
    toy, step = ToyTable(where=(where := new_database())), Act("adjust", "ada", STEP, key="once")

    def cut(*_):
        run_sql(where, f"SELECT pg_terminate_backend(pid, 5000) {OURS}")

    event.listen(toy.table.database.backend.engine, "commit", cut, once=True)
    with pytest.raises(Unavailable, match="connection to the database was lost"):
        toy.send(toy.ada, step)
    assert toy.send(toy.ada, step) == toy.send(toy.ada, step)
    assert toy["ada"].steps == 1


def listening(table):
    heard = SimpleQueue()
    table.listeners.append(heard.put)
    return lambda: heard.get(timeout=60)


@on_postgres
def test_a_notice_wakes_another_worker_and_so_does_reconnecting(new_database):
    toy = ToyTable(where=(where := new_database()))
    heard = listening(other := another_worker(where))
    with watching(other, every=3600):
        assert heard() == toy.gm.campaign
        toy.act(toy.ada, "adjust", "ada", **STEP)
        assert heard() == toy.gm.campaign
        run_sql(where, "UPDATE campaigns SET stamp = 'with no notice'")
        assert run_sql(where, f"SELECT pg_terminate_backend(pid) {OURS} AND query LIKE 'LISTEN%'")
        assert heard() == toy.gm.campaign


def test_a_lost_notice_is_made_up_for_on_a_timer(new_database):
    toy = ToyTable(where=(where := new_database()))
    heard = listening(other := another_worker(where))
    with watching(other, every=0.05):
        assert heard() == toy.gm.campaign
        run_sql(where, "UPDATE campaigns SET stamp = 'with no notice'")
        assert heard() == toy.gm.campaign


def test_a_deadline_fires_once_however_many_workers_see_it(new_database):
    table = Table(Database(where := new_database()))
    gm, _ = Lobby(table).try_it("d6")
    for who in ("osric", "yara"):
        Lobby(table).join(table.view(gm).invitation, who, who)
    table.act(gm, Act("edit", "settings", {"field": "answer_hours", "value": "1"}))
    attack = table.act(gm, Act("attack", "osric", {"target": "yara"}, dice=[5, 6, 6]))
    assert len(table.questions(gm)) == 1

    later = datetime.now(UTC) + timedelta(hours=2)
    workers, start = [Table(Database(where), clock=lambda: later) for _ in range(4)], Barrier(4)
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda worker: (start.wait(), worker.expire()), workers))
    assert table.questions(gm) == []
    with table.reading(gm.campaign) as campaign:
        assert len(campaign.entries_of([attack])[attack]) == 2
