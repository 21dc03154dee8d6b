"""Dice notation beside its peers: `python benchmarks/notation.py [SAMPLES]`.

Rolls are timed against d20, both with their parse caches warm. A whole `astragal odds` process is
timed against a script that prints the same odds from icepool. The two sides take turns, and each
figure is a median.
"""

import json
import os
import resource
import subprocess
import sys
import sysconfig
from ast import literal_eval
from fractions import Fraction
from pathlib import Path
from statistics import fmean, median, stdev
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import d20

import astragal

# Both libraries read these alike.
EXPRESSIONS = [
    "1d20",
    "1d20+5",
    "4d6kh3",
    "2d20kh1+7",
    "8d6",
    "4d6e6",
    "2d6ro<3",
    "4d6rr1kh3",
    "1d8+2d6+1d4+3d10+1d12+2d8+5",
    "100d6",
]
ROLLS = 500
ODDS = [str(Path(sysconfig.get_path("scripts"), "astragal")), "odds", "4d6kh3"]
ICEPOOL = "from icepool import d; die = d(6).highest(4, 3); print(dict(die.items()))"


def table(*rows):
    head, *body = (f"| {' | '.join(row)} |" for row in rows)
    print(head, "|-" * len(rows[0]) + "|", *body, "", sep="\n", flush=True)


def in_turns(samples, *measures):
    """Each one's results. Who goes first alternates."""
    results = {measure: [] for measure in measures}
    for sample in range(samples):
        for measure in measures[:: -1 if sample % 2 else 1]:
            results[measure].append(measure())
    return results.values()


def rolling(roll, text, read):
    def microseconds():
        start = process_time()
        if read:
            for _ in range(ROLLS):
                read(roll(text))
        else:
            for _ in range(ROLLS):
                roll(text).total  # noqa: B018
        return (process_time() - start) / ROLLS * 1e6

    return microseconds


def check_same_mean(text):
    ours, theirs = ([roll(text).total for _ in range(2_000)] for roll in (astragal.roll, d20.roll))
    assert abs(fmean(ours) - fmean(theirs)) < 6 * stdev(ours) * (2 / len(ours)) ** 0.5, text


def compare_rolls(text, samples):
    check_same_mean(text)
    ours, theirs, ours_told, theirs_told = map(
        median,
        in_turns(
            samples,
            rolling(astragal.roll, text, None),
            rolling(d20.roll, text, None),
            rolling(astragal.roll, text, lambda roll: f"{roll.breakdown} = {roll.total}"),
            rolling(d20.roll, text, str),
        ),
    )
    ratios = f"{theirs / ours:.1f}", f"{theirs_told / ours_told:.1f}"
    return f"`{text}`", f"{ours:.2f}", f"{theirs:.2f}", *ratios


def running(command, environment):
    def cpu():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    def milliseconds():
        wall_before, cpu_before = perf_counter(), cpu()
        subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True)
        return (perf_counter() - wall_before) * 1000, (cpu() - cpu_before) * 1000

    milliseconds()
    return milliseconds


def check_same_odds():
    ours = json.loads(subprocess.check_output([*ODDS, "--json"]))["odds"]
    theirs = literal_eval(subprocess.check_output([sys.executable, "-c", ICEPOOL], text=True))
    assert ours == {str(total): str(Fraction(ways, 6**4)) for total, ways in theirs.items()}


def compare_processes(samples):
    check_same_odds()
    commands = {
        "`astragal odds 4d6kh3`": ODDS,
        "`astragal odds 4d6kh3 --json`": [*ODDS, "--json"],
        "The icepool script": [sys.executable, "-c", ICEPOOL],
        "Python doing nothing": [sys.executable, "-c", ""],
    }
    # Both sides run from bytecode, as after an install. An untimed first run writes it.
    with TemporaryDirectory() as bytecode:
        environment = os.environ | {"PYTHONPYCACHEPREFIX": bytecode, "PYTHONDONTWRITEBYTECODE": ""}
        results = in_turns(samples, *(running(c, environment) for c in commands.values()))
    for name, times in zip(commands, results, strict=True):
        yield name, *(f"{median(column):.1f}" for column in zip(*times, strict=True))


def main(samples=21):
    samples = int(samples)
    table(
        ("Roll", "Astragal, CPU µs", "d20, CPU µs", "Times as fast", "Also written out as text"),
        *(compare_rolls(text, samples) for text in EXPRESSIONS),
    )
    table(("Whole process", "Wall ms", "CPU ms"), *compare_processes(samples))


if __name__ == "__main__":
    main(*sys.argv[1:])
