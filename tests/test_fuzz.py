import re
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("resource", reason="The caps on time and memory need Unix.")


def test_every_reader_takes_damaged_input_or_refuses_it_clearly():
    command = [sys.executable, "-m", "tests.fuzzing"]
    ran = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (0, ""), ran.stdout
    # Most of the ten take some too, or the damage never got past a first check.
    assert len(re.findall(r": [1-9]\d* taken, [1-9]\d* refused", ran.stdout)) >= 8, ran.stdout
