"""What the real `astragal serve` writes while things go wrong."""

import logging
import re
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from secrets import token_urlsafe

from astragal.web.logs import keep_keys_out_of_logs
from benchmarks.servers import call

# A fault that quotes all of the request.
FAULTY = """
import runpy
from astragal.web.http import Call
def fault(call):
    raise KeyError(str(call.request.url), dict(call.request.headers))
Call.seats_held = fault
runpy.run_module("astragal", run_name="__main__")
"""


def send(port, request, key):
    headers = f"Host: localhost\r\nCookie: astragal_host={key}\r\nAuthorization: Bearer {key}"
    with socket.create_connection(("127.0.0.1", port), 30) as raw:
        raw.sendall(f"{request}\r\n{headers}\r\n\r\n".encode())
        return int(raw.recv(12)[9:])


def test_no_key_reaches_the_servers_log(tmp_path):
    path = tmp_path / "table.sqlite"
    command = [sys.executable, "-c", FAULTY, "serve", "--port", "0", "--no-browser", "--database"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, path], **pipes) as server:
        try:
            links = (re.search(r":(\d+)/host/(\S+)", line) for line in server.stdout)
            port, host = next(filter(None, links)).groups()
            made = call(port := int(port), "POST", "/api/campaigns", host, {"game": "d6"})[1]
            key, code = made["key"], made["invitation"]
            assert send(port, f"GET /host/{host} HTTP/1.1", key) == 303
            assert send(port, f"GET /join/{code} HTTP/1.1", key) == 500
            assert send(port, f"GET /host/{host} BROKEN", key) == 400
            upgrade = "HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade:"
            assert send(port, f"GET /move/{key} {upgrade} other", key) == 200
            assert send(port, f"GET /move/{key} {upgrade} websocket", key) == 400
            # Unless told otherwise, it has rate limits.
            assert 429 in (send(port, f"GET /host/{key} HTTP/1.1", key) for _ in range(200))
            with closing(sqlite3.connect(path)) as db:
                db.execute("ALTER TABLE campaigns RENAME invitation TO lost")
                db.execute("DROP TABLE keys")
            assert send(port, f"GET /host/{host} HTTP/1.1", key) == 500
            assert send(port, f"GET /join/{code} HTTP/1.1", key) in (429, 500)
        finally:
            server.terminate()
        log = "".join(server.communicate())
    for seen in ("KeyError", "Invalid HTTP", "Unsupported upgrade", "no such table: keys"):
        assert seen in log
    assert [secret for secret in (host, key, code) if secret in log] == []


def test_nor_does_a_bots_token_or_a_password(caplog):
    token = f"{token_urlsafe(19)}.{token_urlsafe(4)}.{token_urlsafe(28)}"
    before = logging.getLogRecordFactory()
    keep_keys_out_of_logs()
    try:
        fault = ValueError(f"Bot {token} at postgresql://ana:hunter2@db.test/astragal")
        logging.getLogger("discord.http").error("Sent %s", token, exc_info=fault)
    finally:
        logging.setLogRecordFactory(before)
    assert caplog.text.count("[hidden]") == 3
    assert not any(part in caplog.text for part in (*token.split("."), "hunter2"))
