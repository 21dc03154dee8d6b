import sys
from types import SimpleNamespace

import pytest

GAMES = ["moons", "mommyship", "w5", "below", "d6"]


def test_games_lists_all_five(run):
    starts = [line.split(" ")[0] for line in run("games").out.splitlines()]
    assert [word for word in starts if word in GAMES] == GAMES


@pytest.mark.parametrize(
    ("game", "words"),
    [
        ("moons", ["modifier=0", "strong_hit, costly_hit, miss", "act_under_pressure"]),
        ("mommyship", ["edge=none", "critical_success, success, failure, critical_failure"]),
        (
            "w5",
            [
                "rage=0",
                "harmful=false",
                "none, failures or best",
                "(required)",
                "(Storyteller only)",
            ],
        ),
        ("below", ["catastrophe", "attack"]),
        ("d6", ["need=1", "attacker, defender", "tollkeeper"]),
    ],
)
def test_a_game_lists_its_inputs_and_outcomes(run, game, words):
    out = run(f"games {game}").out
    assert [word for word in words if word not in out] == []


def test_a_narrow_terminal_loses_no_words(run, monkeypatch):
    wide = run("games w5").out
    monkeypatch.setenv("COLUMNS", "50")
    narrow = run("games w5").out
    assert narrow.split() == wide.split()
    assert max(map(len, narrow.splitlines())) <= 50


@pytest.mark.parametrize("line", ["", "-h", "help roll", "roll -h", "odds --help", "play -h"])
def test_help(run, line):
    result = run(line)
    assert result.status == 0
    assert result.out.startswith("Usage: astragal")


@pytest.mark.parametrize(
    ("flags", "passed"),
    [
        ("", {}),
        ("--workers 3", {"workers": 3}),
        ("--no-rate-limits --proxy ::1", {"rate_limits": False, "proxy": "::1"}),
        ("--public-url https://table.test", {"public_url": "https://table.test"}),
        ("--lan --port 0", {"host": "0.0.0.0", "port": 0}),
        ("--host ::1 --port 65535", {"host": "::1", "port": 65535}),
        ("--database a.sqlite --no-browser", {"database": "a.sqlite", "open_browser": False}),
    ],
)
def test_serve_passes_its_flags_on(run, monkeypatch, flags, passed):
    calls = []
    server = SimpleNamespace(serve=lambda **given: calls.append(given))
    monkeypatch.setitem(sys.modules, "astragal.web.server", server)
    assert run(f"serve {flags}").status == 0
    assert calls == [
        {
            "host": "127.0.0.1",
            "port": None,
            "database": None,
            "open_browser": True,
            "bot": None,
            "workers": 1,
            "public_url": None,
            "proxy": None,
            "rate_limits": True,
        }
        | passed
    ]
