"""The host's backups, and a database that is down."""

import threading

from starlette.testclient import TestClient

from astragal.errors import Unavailable
from astragal.table import Act, Database, Lobby, Table, backups
from astragal.web.app import create_app


def test_a_session_s_end_is_backed_up_and_only_the_host_can_restore_it(tmp_path):
    table = Table(Database(tmp_path / "db"))
    client, lobby = TestClient(create_app(table)), Lobby(table)
    gm, key = lobby.try_it("d6")
    page = f"/backups/{gm.campaign}"
    before = set(threading.enumerate())
    table.act(gm, Act("end_session"))
    for thread in set(threading.enumerate()) - before:
        thread.join()
    table.act(gm, Act("say", inputs={"text": "Regretted"}))
    (backup,) = backups.backups_of(table, gm.campaign)

    client.cookies[f"astragal_seat_{gm.id}"] = key
    assert page not in client.get("/").text
    assert client.get(page).status_code == 403
    assert client.post(page, data={"backup": backup.path.name}).status_code == 403

    client.cookies["astragal_host"] = lobby.new_host_key()
    assert page in client.get("/").text
    assert backup.path.name in client.get(page).text
    assert client.post(page, data={"backup": "../../db"}).status_code == 404
    assert table.search(gm, "Regretted")[0]
    restored = client.post(page, data={"backup": backup.path.name}).text
    assert "Restored." in restored
    assert "Just before a restore" in restored
    assert not table.search(gm, "Regretted")[0]


def test_health_follows_the_database(tmp_path, monkeypatch):
    table = Table(Database(tmp_path / "db"))
    client = TestClient(create_app(table))
    assert client.get("/health").json() == {"status": "ok"}

    def down():
        raise Unavailable("It is down.")

    monkeypatch.setattr(table.database, "reading", down)
    reply = client.get("/health")
    assert (reply.status_code, reply.json()) == (503, {"error": "It is down."})
