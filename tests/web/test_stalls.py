"""Clients that stall, against a real server that has only one thread for requests. Were any of
them to hold that thread or the loop, the other table would never be answered."""

import json
import socket
from contextlib import ExitStack, closing
from threading import Event
from urllib.parse import urlsplit

import pytest
from anyio.to_thread import current_default_thread_limiter
from starlette.concurrency import run_in_threadpool
from starlette.websockets import WebSocket
from websockets.sync.client import connect

from astragal.table import Act, Database, Lobby, Table, pictures
from astragal.web import http
from benchmarks.servers import call
from tests.web.browsing import serving

MORE_THAN_BUFFERS = "x" * 16_000_000


@pytest.fixture
def site(tmp_path, monkeypatch):
    def in_the_one_thread(*work):
        current_default_thread_limiter().total_tokens = 1
        return run_in_threadpool(*work)

    monkeypatch.setattr(http, "run_in_threadpool", in_the_one_thread)
    path = tmp_path / "table.sqlite"
    with serving(path) as (link, _), closing(Database(path)) as database, ExitStack() as stack:
        yield Site(urlsplit(link).port, Table(database), stack)


class Site:
    def __init__(self, port, table, stack):
        self.port, self.table, self.stack = port, table, stack
        self.slow, self.other = (Lobby(table).create("d6", name) for name in ("Slow", "Other"))

    def begin(self, method, path, *headers, body=""):
        (seat, key), raw = self.slow, self.stack.enter_context(socket.socket())
        raw.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        raw.settimeout(30)
        raw.connect(("127.0.0.1", self.port))
        lines = f"{method} /seat/{seat.id}/{path} HTTP/1.1", "Host: 127.0.0.1", *headers
        raw.sendall(
            "\r\n".join([*lines, f"Cookie: astragal_seat_{seat.id}={key}", "", body]).encode()
        )
        return raw

    def other_table_plays(self):
        seat, key = self.other
        address = f"ws://127.0.0.1:{self.port}/seat/{seat.id}/live?only=story"
        cookie = {"Cookie": f"astragal_seat_{seat.id}={key}"}
        with connect(address, additional_headers=cookie, proxy=None) as live:
            live.recv(30)
            say = {"action": "say", "inputs": {"text": "Still here"}}
            assert call(self.port, "POST", "/api/act", key, say)[0] == 200
            return "Still here" in live.recv(30)


def test_a_socket_that_never_reads(site, monkeypatch):
    send, stuck, sent = WebSocket.send_text, Event(), []

    async def overfill(socket, text):
        if socket.path_params["seat"] == site.slow[0].id:
            await send(socket, MORE_THAN_BUFFERS)
            stuck.set()
            await send(socket, text)
            sent.append(text)
        else:
            await send(socket, text)

    monkeypatch.setattr(WebSocket, "send_text", overfill)
    upgrade = "Upgrade: websocket", "Connection: Upgrade", "Sec-WebSocket-Version: 13"
    site.begin("GET", "live?only=story", *upgrade, f"Sec-WebSocket-Key: {'A' * 22}==")
    assert stuck.wait(30)
    site.table.act(site.slow[0], Act("say", inputs={"text": "Unread"}))
    assert site.other_table_plays()
    assert sent == []


def test_a_download_that_stalls(site, monkeypatch):
    monkeypatch.setattr(pictures, "picture", lambda *_: MORE_THAN_BUFFERS.encode())
    assert site.begin("GET", "picture/a").recv(12) == b"HTTP/1.1 200"
    assert site.other_table_plays()


def test_an_upload_that_stalls_and_is_then_given_up(site, monkeypatch):
    halfway = "Content-Length: 1000", "Expect: 100-continue", "Accept: application/json"
    for path in ("upload", "upload", "say"):
        assert site.begin("POST", path, *halfway, body="Half").recv(12) == b"HTTP/1.1 100"
    assert site.other_table_plays()
    monkeypatch.setattr(http, "LONGEST_STALL", 0.01)
    with site.begin("POST", "upload", *halfway[::2], "Connection: close").makefile() as reply:
        assert "stopped arriving" in json.loads(reply.readlines()[-1])["error"]


def test_files_that_are_slow_to_read(site, monkeypatch):
    reading, done = Event(), Event()
    site.stack.callback(done.set)
    monkeypatch.setattr(pictures, "redrawn", lambda *_: (reading.set(), done.wait(60), b"")[-1])
    for _ in range(3):
        site.begin("POST", "upload", "Content-Length: 0")
    assert reading.wait(30)
    assert site.other_table_plays()
