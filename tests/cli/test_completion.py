"""Tab completion, as a shell asks for it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("s", "plain,serve plain,simulate plain,sweep"),
        ("serve --p", "plain,--port plain,--public-url plain,--proxy"),
        ("odds mo", "plain,mommyship plain,moons"),
        ("roll d6 c", "plain,check plain,contest"),
        ("odds 4d6 ", ""),
        ("odds w5 test ", ""),
        ("odds --depth many w", "plain,w5"),
        ("play ex", "file,ex"),
        ("odds --rules ou", "file,ou"),
    ],
)
def test_what_is_offered(run, monkeypatch, typed, offered):
    monkeypatch.setenv("_ASTRAGAL_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"astragal {typed}")
    monkeypatch.setenv("COMP_CWORD", str(typed.count(" ") + 1))
    assert sorted(run("").out.split()) == sorted(offered.split())


@pytest.mark.skipif(not shutil.which("bash") or os.name != "posix", reason="needs bash")
def test_bash_completes_with_the_printed_script():
    script = """eval "$(astragal completion bash)"; COMP_WORDS=(astragal odds w5 t); COMP_CWORD=3
    _astragal_completion astragal; echo "${COMPREPLY[@]}" """
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    ran = subprocess.run(["bash", "-c", script], env={"PATH": path}, capture_output=True, text=True)
    assert ran.stdout == "test\n"


def test_an_unknown_shell_is_refused(run):
    run("completion").assert_refused("bash, zsh or fish")
    run("completion zhs").assert_refused("zsh")
