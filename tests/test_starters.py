"""The starters, in a copy of the checkout. Its Pythons are real, but their pip installs nothing."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
MAC = "Start on macOS.command"
PIP = """
import os, pathlib, sys
if "--help" in sys.argv:
    sys.exit(print("Usage"))
if os.environ.get("OFFLINE"):
    sys.exit(1)
print("pip installs", sys.argv[-1])
command = pathlib.Path(sys.prefix, "bin/astragal")
command.write_text('#!/bin/sh\\nprintf "[%s]" "$@"\\nexit ${STATUS:-0}\\n')
command.chmod(0o755)
"""
# The real module takes seconds to install the real pip.
VENV = f"""
import pathlib, sys
del sys.path[0], sys.path[0]
import venv
venv.create(sys.argv[-1], clear=True, symlinks=True)
[packages] = pathlib.Path(sys.argv[-1]).glob("lib/*/site-packages")
(packages / "pip.py").write_text({PIP!r})
"""
on_posix = pytest.mark.skipif(os.name != "posix", reason="These starters need sh.")


class Computer:
    def __init__(self, folder):
        self.root, self.bin = folder / "Zoë’s games & dice" / "Astragal main", folder / "bin"
        shutil.copytree(ROOT / "scripts", self.root / "scripts")
        for name in (MAC, "pyproject.toml"):
            shutil.copy(ROOT / name, self.root)
        self.bin.mkdir()
        for name in ("sh", "dirname", "uname"):
            (self.bin / name).symlink_to(shutil.which(name))
        (self.bin / "venv.py").write_text(VENV)
        self.program("python3", "exit 1")  # as one that is too old does

    def program(self, name, line):
        (self.bin / name).write_text(f"#!/bin/sh\n{line}\n")
        (self.bin / name).chmod(0o755)

    def install_python(self):
        self.program("python3.11", f'PYTHONPATH="{self.bin}" exec "{sys._base_executable}" "$@"')

    def start(self, *arguments, starter="scripts/start", **env):
        return subprocess.run(
            [self.root / starter, *arguments],
            cwd=self.bin.parent,
            env={"PATH": str(self.bin), **env},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        )


@pytest.fixture
def computer(tmp_path):
    computer = Computer(tmp_path)
    computer.install_python()
    return computer


@on_posix
def test_without_a_new_enough_python_it_says_where_to_get_one(tmp_path):
    done = Computer(tmp_path).start()
    assert done.returncode == 1
    assert "3.11 or newer" in done.stderr and "python.org/downloads" in done.stderr


@on_posix
def test_it_installs_once_and_passes_its_arguments_on(computer):
    assert computer.start("--database", "a b").stdout == "pip installs .\n[serve][--database][a b]"
    assert computer.start().stdout == "[serve]"
    assert computer.start("--discord").stdout == "pip installs .[discord]\n[serve][--discord]"
    (computer.bin / "python3.11").unlink()
    assert computer.start().stdout == "[serve]"


def upgrade_astragal(computer):
    (computer.root / "pyproject.toml").write_text("")


def move_the_folder(computer):
    computer.root = computer.root.rename(computer.root.with_name("Elsewhere"))


def remove_its_python(computer):
    for link in computer.root.glob(".venv/bin/python*"):
        link.unlink()
        link.symlink_to("/no/such/python")


def leave_it_half_made(computer):
    (computer.root / ".venv/pyvenv.cfg").unlink()


@on_posix
@pytest.mark.parametrize(
    "mishap", [upgrade_astragal, move_the_folder, remove_its_python, leave_it_half_made]
)
def test_it_installs_again_when_it_must(computer, mishap):
    assert computer.start().returncode == 0
    mishap(computer)
    assert computer.start().stdout == "pip installs .\n[serve]"


@on_posix
def test_an_install_that_fails_says_so_and_is_tried_again(computer):
    done = computer.start(OFFLINE="yes")
    assert (done.returncode, done.stdout) == (1, "")
    assert "Check that you are online" in done.stderr
    assert computer.start().stdout == "pip installs .\n[serve]"


@on_posix
def test_a_python_that_cannot_make_a_venv_names_the_package(computer):
    (computer.bin / "venv.py").write_text("raise SystemExit(1)")
    done = computer.start()
    assert done.returncode == 1
    assert "python3-venv" in done.stderr


@on_posix
def test_the_macs_window_waits_only_after_an_error(computer):
    computer.program("python3", '. "${0%/*}/python3.11"')
    done = computer.start("--lan", starter=MAC)
    assert (done.returncode, done.stdout) == (0, "pip installs .\n[serve][--lan]")
    assert "Press Return" not in done.stderr
    assert "Press Return" in computer.start(starter=MAC, STATUS="2").stderr
    shutil.rmtree(computer.root / "scripts")
    assert "inside Astragal's folder" in computer.start(starter=MAC).stderr


def test_the_windows_starter_is_what_cmd_can_read():
    text = (ROOT / "Start on Windows.bat").read_bytes()
    assert text.isascii()
    assert text.count(b"\n") == text.count(b"\r\n") > 0
