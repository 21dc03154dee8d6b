"""Many tables at once: python -m benchmarks.crowds [TABLES ...] [--seconds N] [--postgresql]

Each table is one of the five games, with a GM and four players, and a story already longer than a
page. Every seat keeps its page's socket open and acts every five seconds, at its own moment: it
answers its question if it has one. Otherwise the GM narrates, and a player rolls, or talks while
their last roll waits for someone. An action's time runs from when it was due until the last of the
five pages shows it: for an answer, the last that had its card as waiting. `astragal serve` is a
process of its own. For --postgresql, run this under scripts/with-postgres.
"""

import argparse
import asyncio
import re
import sys
from collections import Counter
from contextlib import closing
from itertools import count, cycle, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter
from urllib.parse import urlencode

from websockets.asyncio.client import connect

from astragal.rules.play import short_id
from astragal.table import Act, Database, Lobby, Table
from astragal.table.reckoning import never
from benchmarks.servers import cpu_seconds, over_servers, serving
from tests.databases import places

PLAYERS, EVERY, STORY, PATIENCE = 4, 5, 45, 10
ROLLS = {
    "moons": "act_under_pressure",
    "mommyship": "check",
    "w5": "test",
    "below": "check",
    "d6": "check",
}
QUESTION = re.compile(r'name="question" value="([^"]+)"')
ASKING = re.compile(r'<hx-partial hx-target="#(?:ask|asking)".*?</hx-partial>', re.DOTALL)
CARD = re.compile(r'id="story-([^"]+)" data-card=(.*?)</article>', re.DOTALL)


def rolls_of(table, seat, game):
    """What its buttons would post."""
    for button in table.view(seat, reckon=never).buttons:
        if button.action == ROLLS[game]:
            given = button.start | button.inputs
            blanks = table.preview(seat, button.action, button.actor, given, reckon=never).inputs
            values = {b.name: b.value for b in blanks if b.value not in (None, ())} | given
            inputs = {f"in.{name}": value for name, value in values.items()}
            yield {"action": button.action, "actor": button.actor, **inputs}


def lay(table, game):
    """Gives each seat, its key and its rolls."""
    lobby = Lobby(table)
    gm, key = lobby.try_it(game)
    seats, view = [(gm, key, [])], table.view(gm, buttons=False)
    table.act(gm, Act("edit", "settings", {"field": "by_post", "value": "false"}))
    for number, who in enumerate(view.free_characters[:PLAYERS]):
        seat, key = lobby.join(view.invitation, f"Player {number}", who.id)
        seats.append((seat, key, list(islice(rolls_of(table, seat, game), 3))))
    assert len(seats) == PLAYERS + 1 and all(rolls for *_, rolls in seats[1:])
    with table.writing(gm.campaign) as campaign:
        for line, (seat, *_) in zip(range(STORY), cycle(seats)):
            table.write(campaign, seat, Act("say", inputs={"text": f"Line {line}. " * 8}))
    return seats


class Line:
    """Connections that are kept open and used again, as a browser's are."""

    def __init__(self, port, cookie):
        self.port, self.cookie, self.idle = port, cookie, []

    async def post(self, path, form):
        body = urlencode(form)
        request = (
            f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1:{self.port}\r\nCookie: {self.cookie}\r\n"
            f"HX-Request: true\r\nContent-Length: {len(body)}\r\n\r\n{body}"
        )
        while True:
            old = bool(self.idle)
            opening = () if old else await asyncio.open_connection("127.0.0.1", self.port)
            reader, writer = self.idle.pop() if old else opening
            try:
                writer.write(request.encode())
                head = await reader.readuntil(b"\r\n\r\n")
            except (asyncio.IncompleteReadError, ConnectionError):
                writer.close()
                if old:  # the server had let it go
                    continue
                raise
            length = re.search(rb"content-length: (\d+)", head)
            said = await reader.readexactly(int(length[1])) if length else b""
            self.idle.append((reader, writer))
            return int(head.split()[1]), said.decode()


class Phone:
    def __init__(self, port, seat, key, rolls):
        self.seat, self.rolls = seat, cycle(rolls) if rolls else None
        self.line = Line(port, f"astragal_seat_{seat.id}={key}")
        self.question, self.awaited, self.drawn = None, [], asyncio.Event()
        self.numbers, self.waiting = count(), {}
        self.rolled = None

    async def listen(self):
        address = f"ws://127.0.0.1:{self.line.port}/seat/{self.seat.id}/live"
        headers = {"Cookie": self.line.cookie}
        patient = {"open_timeout": None, "ping_interval": None, "proxy": None}
        async with connect(address, additional_headers=headers, **patient) as socket:
            async for message in socket:
                self.see(message)

    def see(self, message):
        self.drawn.set()
        if asking := ASKING.search(message):
            found = QUESTION.search(asking[0].partition("<h3>Waiting for</h3>")[0])
            self.question = found and found[1]
        cards = dict(CARD.findall(message))
        self.waiting = {id: x for id, x in (self.waiting | cards).items() if "Waiting for" in x}
        for card, seen in self.awaited:
            if not seen.done() and card in cards:
                seen.set_result(perf_counter())
        self.awaited = [each for each in self.awaited if not each[1].done()]

    def expect(self, card):
        self.awaited.append((card, asyncio.get_running_loop().create_future()))
        return self.awaited[-1][1]

    def next_request(self):
        """Its route, its form, and the card that it makes or changes."""
        key = str(next(self.numbers))
        if question := self.question:
            self.question = None
            card = next(id for id, html in self.waiting.items() if "Waiting for you" in html)
            return "answer", {"question": question, "default": 1, "key": key}, card
        card = short_id(self.seat.id, key)
        if self.rolls and self.rolled not in self.waiting:
            self.rolled = card
            return "act", next(self.rolls) | {"key": key}, card
        return "say", {"text": f"The *wind* rises, for time number {key}.", "key": key}, card


class Crowd:
    def __init__(self, port, tables):
        self.tables = [[Phone(port, *seat) for seat in seats] for seats in tables]
        self.times, self.seen, self.refusals = [], Counter(), Counter()
        self.cpu = self.memory = 0

    async def act(self, phone, table, due):
        route, form, card = phone.next_request()
        shown = [each.expect(card) for each in table if route != "answer" or card in each.waiting]
        try:
            async with asyncio.timeout(PATIENCE):
                status, said = await phone.line.post(f"/seat/{phone.seat.id}/{route}", form)
                if status >= 400:
                    self.refusals[said] += 1
                    return
                self.times.append(max(await asyncio.gather(*shown)) - due)
                self.seen[route] += 1
        except TimeoutError:
            self.times.append(float("inf"))
        finally:
            for each in shown:
                each.cancel()

    async def play(self, phone, table, first, seconds, tasks):
        for turn in range(seconds // EVERY):
            await asyncio.sleep(first + turn * EVERY - perf_counter())
            tasks.create_task(self.act(phone, table, first + turn * EVERY))

    async def watch_memory(self):
        """Shared pages are counted once."""
        while True:
            await asyncio.sleep(EVERY)
            used = await asyncio.to_thread(over_servers, lambda p: p.memory_full_info().pss)
            self.memory = max(self.memory, used)

    async def run(self, seconds):
        listening, random = [], Random(0)
        for table in self.tables:
            listening += [asyncio.create_task(phone.listen()) for phone in table]
            for phone in table:
                await phone.drawn.wait()
        await quiet()
        began, cpu = perf_counter(), cpu_seconds()
        watching = asyncio.create_task(self.watch_memory())
        async with asyncio.TaskGroup() as tasks:
            for table in self.tables:
                for phone in table:
                    first = began + random.uniform(0, EVERY)
                    tasks.create_task(self.play(phone, table, first, seconds, tasks))
        self.cpu = cpu_seconds() - cpu
        for task in (watching, *listening):
            task.cancel()
        await asyncio.gather(watching, *listening, return_exceptions=True)


async def quiet():
    """Until the first pages' odds are done."""
    before = -1
    while (now := cpu_seconds()) - before > 0.2:
        before = now
        await asyncio.sleep(1)


def measure(tables, seconds, kind, workers, games):
    with TemporaryDirectory() as folder, places(kind, Path(folder)) as new:
        with closing(Database(where := new())) as database:
            laid = [lay(Table(database), game) for game in islice(cycle(games), tables)]
        with serving(where, workers) as (port, _):
            crowd = Crowd(port, laid)
            asyncio.run(crowd.run(seconds))
    return crowd


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=int, nargs="*", default=[200])
    parser.add_argument("--seconds", type=int, default=300)
    parser.add_argument("--postgresql", action="store_true")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--games", nargs="+", default=list(ROLLS))
    given = parser.parse_args()
    kind = "postgresql" if given.postgresql else "sqlite"
    print("| Tables | Actions | Median, ms | p99, ms | CPU an action, ms | Memory, MB |")
    print("|-|-|-|-|-|-|")
    for tables in given.tables:
        crowd = measure(tables, given.seconds, kind, given.workers, given.games)
        times = sorted(crowd.times)
        median, p99 = (1000 * times[int(len(times) * part)] for part in (0.5, 0.99))
        cpu, memory = 1000 * crowd.cpu / len(times), crowd.memory / 1e6
        figures = f"{median:.0f} | {p99:.0f} | {cpu:.1f} | {memory:.0f}"
        print(f"| {tables} | {len(times):,} | {figures} |", flush=True)
        print(dict(crowd.seen), "refused:", dict(crowd.refusals), file=sys.stderr)


if __name__ == "__main__":
    main()
