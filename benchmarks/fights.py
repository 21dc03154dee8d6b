"""Whole fights per CPU second, four against four: python benchmarks/fights.py [GAME...]

The sides are the first four characters of each game's ready table, and its foes, repeated to make
four. Each figure is from a fresh process, so it includes warming up.
"""

import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from multiprocessing import get_context

from astragal.analysis.fights import BATCH, Fight, play_batch
from astragal.rules.game import find_game, installed_games

FIGHTS = 1000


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


def main():
    print("| Game | Fights per CPU second | Mean rounds |\n|-|-|-|")
    for id in sys.argv[1:] or [game.id for game in installed_games() if game.tactics]:
        runs = []
        for _ in range(3):
            with fresh(1) as process:
                runs.append(process.submit(rate, id).result())
        speed, rounds = sorted(runs)[1]
        print(f"| {id} | {speed:,.0f} | {rounds:.1f} |")


if __name__ == "__main__":
    main()
