"""The backup, restore and check commands, and several workers."""

import re
import subprocess
import sys
from contextlib import closing

import psutil
import pytest
from websockets.sync.client import connect

from astragal.table import Act, Database, Lobby, Table
from benchmarks.servers import call
from tests.databases import run_sql


def test_back_up_check_and_restore_while_the_database_is_open(run, new_database, tmp_path):
    with closing(Database(where := new_database())) as database:
        table, file = Table(database), tmp_path / "friday.sqlite"
        gm, _ = Lobby(table).create("d6", "Friday")
        Lobby(table).create("w5", "Sunday")
        assert run("backup", file, "--database", where).out == f"Backed up 2 campaigns to {file}.\n"
        run("backup", file, "--database", where).assert_refused("already a file")
        table.act(gm, Act("say", inputs={"text": "Later"}))
        assert "every log adds up" in run("check --database", where).out

        run_sql(where, f"DELETE FROM records WHERE id = 'catalog' AND campaign = '{gm.campaign}'")
        found = run("check --database", where)
        assert found.status == 1
        assert found.out.startswith("“Friday”: “The shop” is not as the log leaves it.\n")

        run("restore", file, "--campaign", "Monday", "--database", where).assert_refused("Friday")
        restored = run("restore", file, "--campaign", "friday", "--database", where)
        assert restored.out.startswith("Restored “Friday”.\nWhat was there before is backed up")
        assert run("check --database", where).status == 0
        assert table.search(gm, "Later")[0] == []


def test_what_is_not_a_backup_is_refused(run, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("Dear diary. " * 100)
    (empty := tmp_path / "empty").touch()
    to = "--database", tmp_path / "db"
    run("restore", notes, *to).assert_refused("notes.txt cannot be opened", "astragal backup made")
    run("restore", empty, *to).assert_refused("holds no campaigns")
    run("restore", tmp_path / "gone", *to).assert_refused("gone cannot be read")
    run("restore", *to).assert_refused("no backup to restore")
    for command in ("backup", "check"):
        run(command, *to).assert_refused("There is no database at")
    assert sorted(tmp_path.iterdir()) == [empty, notes]


def test_several_workers_need_postgresql(run, tmp_path):
    run("serve --workers 2 --database", tmp_path / "db").assert_refused("need PostgreSQL")


@pytest.mark.parametrize("new_database", ["postgresql"], indirect=True)
def test_two_workers_serve_one_table_and_one_that_dies_is_replaced(new_database):
    main = "import sys; from astragal.cli import main; sys.exit(main())"
    flags = ["--port", "0", "--no-browser", "--workers", "2", "--database", where := new_database()]
    command = [sys.executable, "-c", main, "serve", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as serving:
        try:
            said = "".join(serving.stdout.readline() for _ in range(6))
            assert re.search(r"kept in postgresql://astragal:\*\*\*@", said)
            port, host = re.search(r":(\d+)/host/(\S+)", said).groups()
            made = call(port, "POST", "/api/campaigns", host, {"game": "d6"})[1]
            parent = psutil.Process(serving.pid)
            workers = [child for child in parent.children() if "spawn_main" in str(child.cmdline())]
            assert len(workers) == 2
            for worker in workers:
                worker.kill()
            seat = made["seat"]["id"]
            cookie = {"Cookie": f"astragal_seat_{seat}={made['key']}"}
            address = f"ws://127.0.0.1:{port}/seat/{seat}/live?only=story"
            with connect(address, additional_headers=cookie, open_timeout=90, proxy=None) as socket:
                socket.recv(60)
                with closing(Database(where)) as database:
                    gm = Lobby(table := Table(database)).seat_for(made["key"])
                    table.act(gm, Act("say", inputs={"text": "From another process"}))
                assert "From another process" in socket.recv(60)
            family = parent.children(recursive=True)
        finally:
            serving.terminate()
    assert serving.returncode == 0
    assert [p for p in psutil.wait_procs(family, 10)[1] if p.status() != psutil.STATUS_ZOMBIE] == []
