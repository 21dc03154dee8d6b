"""What only a real process shows: its imports, its pipes and its encoding."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = str(Path(__file__).parents[2] / "examples/d6/core-roll.toml")
COMMAND = [sys.executable, "-m", "astragal"]
SERVER = {"sqlalchemy", "alembic", "starlette", "uvicorn", "astragal.web", "astragal.table"}
KERNEL = {"msgspec", "astragal.rules", "astragal.games"}


@pytest.mark.parametrize(
    ("arguments", "absent"),
    [
        (["roll", "d6"], SERVER | KERNEL | {"rich", "click"}),
        (["roll", "d6", "--seed", "1"], SERVER | KERNEL | {"rich"}),
        (["roll", "d20", "attack", "--json"], SERVER | KERNEL | {"rich"}),
        (["odds", "2d6"], SERVER | KERNEL | {"rich", "click"}),
        (["odds", "2d6", "--json"], SERVER | KERNEL | {"rich", "click"}),
        (["roll", "moons", "move"], SERVER | {"astragal.games.w5"}),
        (["odds", "d6", "check", "pool=3", "--json"], SERVER | {"rich"}),
        (["play", EXAMPLE, "--json"], {"rich", "astragal.web"}),
    ],
)
def test_a_command_loads_only_what_it_needs(arguments, absent, monkeypatch):
    for name in ("NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    code = "import sys, astragal.cli as c; assert not c.main(); print(*sys.modules)"
    out = subprocess.check_output([sys.executable, "-c", code, *arguments], text=True)
    loaded = set(out.splitlines()[-1].split())
    assert "astragal.cli" in loaded
    assert loaded & absent == set()


@pytest.mark.parametrize("line", ["roll d6", "roll d6 --json", "odds 100d6 --json", "--help"])
def test_a_closed_pipe_is_quiet(line):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, *line.split()], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize(
    ("line", "status", "shown"),
    [("odds d2", 0, b"50.00%      100%  ###"), ("roll w5", 2, b'write "w5 test"')],
)
def test_an_ascii_terminal_gets_ascii(line, status, shown):
    env = os.environ | {"PYTHONIOENCODING": "ascii", "NO_COLOR": "1"}
    done = subprocess.run([*COMMAND, *line.split()], capture_output=True, env=env)
    assert done.returncode == status
    assert shown in done.stdout + done.stderr


def test_a_windows_pipe_keeps_what_its_code_page_holds():
    env = os.environ | {"PYTHONIOENCODING": "cp1252", "NO_COLOR": "1"}
    done = subprocess.run([*COMMAND, "roll", "d1-1", "Zoë→Łódź"], capture_output=True, env=env)
    assert "Zoë->?ódz" in done.stdout.decode("cp1252")
