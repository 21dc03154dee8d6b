"""Seconds from the tap on “Test this fight” to its result: python -m benchmarks.fight_panel

Four against four, through a real server and its workers. Cold is with no worker started, opened is
the first run two seconds after the panel opens, and warm is a later run with other sides. Each is
the median of three servers. The first figure is by the clock, so the cores should be idle; in
brackets are the CPU time of the server and its workers, and the fights played.
"""

import json
import re
import sys
import time
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

from astragal.rules.game import find_game, installed_games
from benchmarks.servers import call, cpu_seconds, serving

PICKING = 2
fetch = build_opener(ProxyHandler({})).open


@contextmanager
def gm_at(game):
    """Gives a function that sends the GM's request to the panel."""
    with TemporaryDirectory() as folder, serving(Path(folder, "table.sqlite")) as (port, host):
        _, made = call(port, "POST", "/api/campaigns", host, {"game": game.id})
        seat = f"http://127.0.0.1:{port}/seat/{made['seat']['id']}"
        cookie = {"Cookie": f"astragal_seat_{made['seat']['id']}={made['key']}"}
        fetch(Request(seat, None, cookie)).read()
        yield lambda form=None: fetch(Request(f"{seat}/fight", form, cookie)).read()


def seconds(send, game, skip=0):
    cast = game.ready.characters
    party = [("party", who.id) for who in cast if not who.foe][skip:][:4]
    foes = [("foes", who.id) for who in cast if who.foe and game.tactics.needs_foes]
    spent, began = cpu_seconds(), time.perf_counter()
    reply = send(urlencode([*party, *islice(cycle(foes), 4)]).encode())
    took, html = time.perf_counter() - began, json.loads(reply.splitlines()[-1])["html"]
    played = re.search(r"From ([\d,]+) ", html)
    return took, cpu_seconds() - spent, played[1] if played else "exact"


def times(game):
    with gm_at(game) as send:
        cold = seconds(send, game)
    with gm_at(game) as send:
        send()
        time.sleep(PICKING)
        opened = seconds(send, game)
        time.sleep(PICKING)
        return cold, opened, seconds(send, game, skip=1)


def main():
    print("| Game | Cold | Opened | Warm |\n|-|-|-|-|")
    for game in list(map(find_game, sys.argv[1:])) or installed_games():
        middle = [sorted(runs)[1] for runs in zip(*(times(game) for _ in range(3)), strict=True)]
        cells = [f"{clock:.2f} s ({cpu:.2f} CPU, {played})" for clock, cpu, played in middle]
        print(f"| {game.id} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
