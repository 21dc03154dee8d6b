"""Whole fights a second, four against four: python benchmarks/fights.py [GAME...]

The sides are the first four characters of each game's ready table, and its foes, repeated to make
four. Each figure is from fresh processes, so it includes warming up. The first table is in CPU
time, and the games take turns, so that a slow spell of the machine falls on them all. The second is
in wall time, with the workers' start, and needs two idle cores.
"""

import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from multiprocessing import get_context

from astragal.analysis.fights import BATCH, Fight, play_batch
from astragal.analysis.simulation import simulate
from astragal.analysis.workers import Workers
from astragal.rules.game import find_game, installed_games

FIGHTS, RUNS, PAIRS = 1000, 15, 5
SECONDS = 20
"""About how long one worker is given, so that starting it counts for little."""


def four_on_four(id):
    game = find_game(id)
    cast = game.ready.characters
    party = [who for who in cast if not who.foe][:4]
    ready_foes = [who for who in cast if who.foe] if game.tactics.needs_foes else []
    foes = [
        who.having(id=f"{who.id}-{n}", hidden=False)
        for n, who in enumerate(islice(cycle(ready_foes), 4))
    ]
    rest = [record for record in game.ready.records if record not in cast]
    records = {record.id: record for record in (*game.blank_table, *rest, *party, *foes)}
    tactics = game.tactics(party=tuple(w.id for w in party), foes=tuple(w.id for w in foes))
    return Fight(id, "scene", tuple(records.values()), tactics)


def rate(id):
    fight, tallied = four_on_four(id), Counter()
    began = time.process_time()
    for batch in range(FIGHTS // BATCH):
        tallied += play_batch(fight, 1, batch)
    seconds = time.process_time() - began
    rounds = sum(rounds * count for (_, rounds), count in tallied.items())
    return FIGHTS / seconds, rounds / FIGHTS


def fresh(workers):
    return ProcessPoolExecutor(workers, get_context("spawn"))


def on_workers(count, fight, fights):
    with Workers(count, background=False) as workers:
        began = time.perf_counter()
        report = simulate(fight, fights, 1, workers, exact=False)
        return fights / (time.perf_counter() - began), report


def two_over_one(fight, fights):
    (one, alone), (two, shared) = (on_workers(count, fight, fights) for count in (1, 2))
    if alone != shared:
        sys.exit(f"{fight.game}: two workers gave another report than one")
    return two / one


def main():
    ids = sys.argv[1:] or [game.id for game in installed_games() if game.tactics]
    speeds, runs = {}, {id: [] for id in ids}
    for id in ids * RUNS:
        with fresh(1) as process:
            runs[id].append(process.submit(rate, id).result())
    print("| Game | Fights per CPU second, median | Slowest | Fastest | Mean rounds |\n|-|-|-|-|-|")
    for id in ids:
        speeds[id], rounds = sorted(runs[id])[RUNS // 2]
        rates = speeds[id], min(runs[id])[0], max(runs[id])[0]
        print("|", id, *(f"| {each:,.0f}" for each in rates), f"| {rounds:.1f} |", flush=True)

    print("\n| Game | Fights | Two workers over one, median | Each pair |\n|-|-|-|-|")
    for id, speed in speeds.items():
        fight, fights = four_on_four(id), FIGHTS * max(1, round(speed * SECONDS / FIGHTS))
        ratios = sorted(two_over_one(fight, fights) for _ in range(PAIRS))
        each = ", ".join(f"{ratio:.2f}" for ratio in ratios)
        print(f"| {id} | {fights:,} | {ratios[PAIRS // 2]:.2f} | {each} |", flush=True)


if __name__ == "__main__":
    main()
