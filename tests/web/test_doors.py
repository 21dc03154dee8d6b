"""The ways in from other devices. The tunnel is a stand-in program, never the real service."""

import os
import sys

import pytest

from astragal import Refusal
from astragal.web import doors
from astragal.web.doors import Doors

ADDRESS = "https://calm-test-words.trycloudflare.com"


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))

    def install(says, then):
        program, script = tmp_path / "cloudflared", tmp_path / "stand_in.py"
        # A first line could not name a Python whose path holds a space.
        program.write_text(f'#!/bin/sh\nexec "{sys.executable}" "{script}" "$@"\n')
        script.write_text(
            "import os, sys, time\n"
            f"open({str(tmp_path / 'ran')!r}, 'w').write(f'{{os.getpid()}} {{sys.argv[1:]}}')\n"
            f"print({says!r}, file=sys.stderr, flush=True)\n{then}"
        )
        program.chmod(0o755)
        return tmp_path / "ran"

    return install


def test_the_tunnels_address_comes_first_until_it_is_closed(stand_in):
    ran = stand_in(f"INF |  {ADDRESS}  |", "time.sleep(60)")
    ways = Doors(["http://192.0.2.7:8420"], local="http://127.0.0.1:8420")
    ways.open_tunnel()
    ways.open_tunnel()
    assert ways.origins == [ADDRESS, "http://192.0.2.7:8420"]
    pid, _, arguments = ran.read_text().partition(" ")
    assert arguments == "['tunnel', '--no-autoupdate', '--url', 'http://127.0.0.1:8420']"
    ways.close_tunnel()
    assert ways.origins == ["http://192.0.2.7:8420"]
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid), 0)


@pytest.mark.parametrize("then", ["sys.exit(1)", "time.sleep(60)"])
def test_a_tunnel_that_fails_or_hangs_says_so(stand_in, monkeypatch, then):
    monkeypatch.setattr(doors, "TUNNEL_WAIT", 1)
    stand_in('failed to request quick Tunnel: Post "https://api.trycloudflare.com/tunnel"', then)
    ways = Doors()
    with pytest.raises(Refusal, match="gave no address"):
        ways.open_tunnel()
    assert ways.origins == []


def test_without_cloudflared_it_says_where_to_get_it(stand_in):
    with pytest.raises(Refusal, match="install it from"):
        Doors().open_tunnel()


def test_same_wifi_listens_on_each_address_once(monkeypatch):
    listening = []
    ways = Doors(port=8420, listen=listening.append)
    monkeypatch.setattr(doors, "reachable_at", lambda _: [])
    with pytest.raises(Refusal, match="on no network"):
        ways.open_lan()
    monkeypatch.setattr(doors, "reachable_at", lambda _: ["192.0.2.7"])
    ways.open_lan()
    ways.open_lan()
    assert (listening, ways.origins) == (["192.0.2.7"], ["http://192.0.2.7:8420"])
