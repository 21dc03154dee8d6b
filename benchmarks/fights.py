"""Whole fights a second, four against four: python benchmarks/fights.py [GAME...]

The sides are the first four characters of each game's ready table, and its foes, repeated to make
four. Each figure is from fresh processes, so it includes warming up. The first table is in CPU
time. The second is in wall time, with the workers' start, and needs two idle cores.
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

FIGHTS = 1000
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


def main():
    speeds = {}
    print("| Game | Fights per CPU second | Mean rounds |\n|-|-|-|")
    for id in sys.argv[1:] or [game.id for game in installed_games() if game.tactics]:
        runs = []
        for _ in range(3):
            with fresh(1) as process:
                runs.append(process.submit(rate, id).result())
        speeds[id], rounds = sorted(runs)[1]
        print(f"| {id} | {speeds[id]:,.0f} | {rounds:.1f} |", flush=True)

    print("\n| Game | Fights | A second on one worker | On two | Ratio |\n|-|-|-|-|-|")
    for id, speed in speeds.items():
        fight, fights = four_on_four(id), FIGHTS * max(1, round(speed * SECONDS / FIGHTS))
        (one, alone), (two, shared) = (on_workers(count, fight, fights) for count in (1, 2))
        if alone != shared:
            sys.exit(f"{id}: two workers gave another report than one")
        print(f"| {id} | {fights:,} | {one:,.0f} | {two:,.0f} | {two / one:.2f} |", flush=True)


if __name__ == "__main__":
    main()
