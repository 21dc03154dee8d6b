"""Exact odds beside icepool and dyce: python benchmarks/odds/compare.py [SAMPLES] [CASE...]

Each sample is the CPU time of one answer in a fresh process, after its imports. The libraries take
turns, and each figure is the median for that library's fastest way. Answers must be equal.

Every library is given its numbers ready to use. The last rows time two small cases again through
`astragal.odds`, which first finds the roll by name and checks what it is given.
"""

import gc
import hashlib
import subprocess
import sys
from collections import defaultdict
from fractions import Fraction
from importlib import import_module
from importlib.metadata import version
from statistics import geometric_mean, median
from time import process_time

OURS, PEERS = "astragal", ("icepool", "dyce")
PATIENCE = 20
BY_NAME = ", by name"
TITLES = {
    "pool": "Werewolf: pool 10, Rage 3, Difficulty 4",
    "big pool": "Werewolf: pool 20, Rage 5, Difficulty 4",
    "failures": "Pool 10, rerolling up to three failures",
    "best": "Pool 10, with the best reroll",
    "small best": "Pool 4, Rage 1, Difficulty 5, with the best reroll",
    "grid": "Werewolf: 960 tests, pool 1–20 × Rage 0–5 × Difficulty 1–8",
    "margin": "d6 system: the margin of 12 dice over 10",
    "duel": "d6 system: a duel of 12 dice against 10, at 20 HP each",
    "move": "Between Moons: a move at +1 with the World’s Claim, a Ride and a Lean",
    **{dice: f"`{dice}`" for dice in ("4d6kh3", "20d10kh5", "100d6")},
    "10d6!": "`10d6!`, to depth 5",
    "50d20kh10": "`50d20kh10`",
}


def in_lowest_terms(answer):
    pairs = sorted((key, value) for key, value in answer.items() if value)
    total = sum(weight for _, weight in pairs)
    return [(key, Fraction(weight) / total) for key, weight in pairs]


def ways_of(library, case):
    cases, plain = import_module(f"with_{library}"), case.removesuffix(BY_NAME)
    return [cases.BY_NAME[plain]] if library == OURS and plain != case else cases.CASES[plain]


def sample(library, case, way):
    work = ways_of(library, case)[int(way)]
    gc.collect()  # or the imports' garbage would be charged to whichever answer met it
    began = process_time()
    answer = work()
    seconds = process_time() - began
    tables = sorted(answer.items()) if case == "grid" else [(case, answer)]
    exact = [(name, in_lowest_terms(table)) for name, table in tables]
    print(seconds, hashlib.sha256(repr(exact).encode()).hexdigest())


def measure(case, samples):
    """Each library's time, or None if it ran out of patience."""
    ways = [
        (library, way) for library in (OURS, *PEERS) for way in range(len(ways_of(library, case)))
    ]
    times, answers = defaultdict(list), set()
    for _ in range(samples):
        for library, way in list(ways):
            command = [sys.executable, __file__, "--sample", library, case, str(way)]
            try:
                seconds, answer = subprocess.check_output(command, timeout=PATIENCE).split()
            except subprocess.TimeoutExpired:
                ways.remove((library, way))
                continue
            times[library, way].append(float(seconds) * 1000)
            answers.add(answer)
    if len(answers) != 1:
        sys.exit(f"The answers to “{case}” differ.")
    return {
        library: min((median(times[way]) for way in ways if way[0] == library), default=None)
        for library in (OURS, *PEERS)
    }


def shown(ms):
    return f"over {PATIENCE} s" if ms is None else f"{ms:.3g}" if ms < 100 else f"{ms:.0f}"


def row(title, case, samples):
    times = measure(case, samples)
    lead = min(filter(None, map(times.get, PEERS))) / times[OURS]
    print(f"| {title} | {' | '.join(map(shown, times.values()))} | {lead:.3g} |", flush=True)
    return lead


def main(samples=41, *cases):
    names = " | ".join(f"{peer} {version(peer)}" for peer in PEERS)
    print(f"| Case | Astragal, ms | {names} | Times as fast |\n|-|-|-|-|-|")
    cases, samples = cases or TITLES, int(samples)
    leads = [row(TITLES[case], case, samples) for case in cases]
    print(f"\nGeometric mean: {geometric_mean(leads):.1f} times as fast.\n")
    for case in import_module(f"with_{OURS}").BY_NAME:
        if case in cases:
            row(TITLES[case] + BY_NAME, case + BY_NAME, samples)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--sample"]:
        sample(*sys.argv[2:])
    else:
        main(*sys.argv[1:])
