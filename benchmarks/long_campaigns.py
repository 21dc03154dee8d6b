"""A long campaign beside a short one: python -m benchmarks.long_campaigns [DATABASE DATABASE]

The short one is 1,000 entries of real play: rolls, talk, corrections and undos. The long one is
those a hundred times over, under new ids. Each is in an empty database of its own, by default an
SQLite file. Times are medians on the clock, taken in turn, through the real routes.
"""

import re
import sys
from collections import defaultdict
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from sqlalchemy import insert, select
from starlette.testclient import TestClient

from astragal.table import Act, Database, Lobby, Table, Undo, schema
from astragal.table.checking import faults_in
from astragal.web.app import create_app

SHORT, LONG, SAMPLES = 1_000, 100_000, 41
TIMED = "Opening", "Acting", "Undoing the latest", "Undoing one of the oldest"
ROLL = {"action": "check", "inputs": {"stat": "strength"}}


def play(table, gm, player):
    """It leaves the records as it found them, so that copies of it still add up."""
    for turn in count():
        with table.writing(gm.campaign) as campaign:
            if campaign.next_number() > SHORT:
                return
            table.write(campaign, player, Act(actor="osric", **ROLL))
            table.write(campaign, player, Act("say", inputs={"text": f"Line {turn}. " * 8}))
            if turn % 10 == 0:
                slip = Act("adjust", "osric", {"field": "earned", "by": 1})
                table.write(campaign, gm, Undo(table.write(campaign, player, slip)))


def repeat(table, first):
    entries = schema.entries
    with table.database.writing() as db:
        rows = [r._asdict() for r in db.execute(select(entries).order_by(entries.c.number))]
        rows, numbers = rows[first - 1 :], count(len(rows) + 1)
        for copy in range(LONG // len(rows)):
            copies = []
            for row in rows:
                number, new = next(numbers), {}
                data = re.sub(r'"number":\d+', f'"number":{number}', row["data"], count=1)
                for name in ("action", "undoes", "request"):
                    new[name] = row[name] and f"{row[name][3:]}x{copy:02x}"
                    data = data.replace(row[name], new[name]) if row[name] else data
                copies.append(row | new | {"number": number, "data": data})
            db.execute(insert(entries), copies)


class Site:
    def __init__(self, where, long):
        table = Table(Database(where))
        gm, gm_key = Lobby(table).try_it("d6")
        player, key = Lobby(table).join(table.view(gm).invitation, "Ana", "osric")
        table.act(player, Act(actor="osric", **ROLL))
        with table.reading(gm.campaign) as campaign:
            first = campaign.next_number()
        play(table, gm, player)
        if long:
            repeat(table, first)
        assert faults_in(table, gm.campaign) == []
        with table.reading(gm.campaign) as campaign:
            self.oldest = [
                e.action for e in campaign.entries_after(first, 200) if e.kind == "check"
            ]
        table.database.close()
        self.where, self.seat, self.key, self.gm_key = where, player.id, key, gm_key

    def times(self):
        began = perf_counter()
        database = Database(self.where)
        client = TestClient(create_app(Table(database)), "http://127.0.0.1")
        client.cookies[f"astragal_seat_{self.seat}"] = self.key
        client.get(f"/seat/{self.seat}").raise_for_status()
        opened = perf_counter()
        action = self.post(client, "act", self.key, ROLL)["action"]
        acted = perf_counter()
        self.post(client, "undo", self.gm_key, {"action": action})
        undone = perf_counter()
        self.post(client, "undo", self.gm_key, {"action": self.oldest.pop(0)})
        ended = perf_counter()
        database.close()
        spans = opened - began, acted - opened, undone - acted, ended - undone
        return dict(zip(TIMED, spans, strict=True))

    def post(self, client, route, key, body):
        headers = {"Authorization": f"Bearer {key}"}
        return client.post(f"/api/{route}", json=body, headers=headers).raise_for_status().json()


def main(*given):
    with TemporaryDirectory() as folder:
        places = given or (Path(folder, "short"), Path(folder, "long"))
        sites, times = [Site(places[0], False), Site(places[1], True)], defaultdict(list)
        for _ in range(SAMPLES):
            for site in sites:
                for what, seconds in site.times().items():
                    times[what, site].append(seconds * 1000)
    print(f"| | {SHORT:,} entries, ms | {LONG:,} entries, ms | Ratio |\n|-|-|-|-|")
    for what in TIMED:
        short, long = (median(times[what, site]) for site in sites)
        print(f"| {what} | {short:.1f} | {long:.1f} | {long / short:.2f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
