"""Plain rolls and odds load neither click nor rich, and must come out as they would with them."""

import sys

import pytest

from astragal import cli
from astragal.cli.rows import print_rows
from astragal.cli.terminal import Terminal

ROWS = [
    [("4d6", "bold"), "  average 14.00"],
    ["  3  ", ("██", "cyan")],
    ["  4  ", ("", "cyan")],
    ["d6 = ", ("4 ", "bold"), "  ", (" \t", "dim")],
    [("[red]\x1b[2J\n:smile:" + " long" * 60, "dim"), " dégâts "],
    [],
]


@pytest.mark.parametrize(
    "line",
    [
        "odds 4d6kh3",
        "odds --json 2d6 + 1 --json",
        "odds d6 check pool=3",
        "odds 'd6 fire' --json",
        "odds d6 fire",
        "odds 2d6 - 1",
        "odds -- 2d6 --json",
        "odds 2d6 help",
        "odds",
        "odds --json",
        "--json odds 2d6",
        "roll 3d1 '# a - b' --json",
        "roll 3d1 ''",
        "roll 3d1 2",
        "roll d6 check pool=",
        "roll 3d1 -h",
    ],
)
def test_a_command_ends_the_same_through_click(run, monkeypatch, line):
    quick = run(line)
    monkeypatch.setattr(cli, "_QUICK", {})
    assert quick == run(line)


@pytest.mark.parametrize("terminal", [False, True])
@pytest.mark.parametrize(
    "setting", ["TERM=xterm", "TERM=dumb", "NO_COLOR=1", "FORCE_COLOR=1", "TTY_COMPATIBLE=0"]
)
def test_rows_are_what_rich_would_print(capsys, monkeypatch, terminal, setting):
    for name in ("TERM", "NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv(*setting.split("="))
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    for row in ROWS:
        Terminal().row(*row)
    expected = capsys.readouterr().out
    print_rows(ROWS)
    assert capsys.readouterr().out == expected
