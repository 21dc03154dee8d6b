"""Kill the server in play, and count the loss: python -m benchmarks.kills [KILLS] [DATABASE]

Six seats at two tables act as fast as they can. At a random moment the server is sent SIGKILL. Once
it is back, each request that had no reply is sent again with its key. DATABASE must be empty; with
none, it is a new SQLite file.
"""

import sys
from collections import Counter
from contextlib import closing
from http.client import HTTPException
from itertools import count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from threading import Thread
from time import sleep

from astragal.rules.play import short_id
from astragal.table import Act, Database, Lobby, Table
from astragal.table.checking import faults_in, faults_in_file
from benchmarks.servers import running

PLAYERS = ("osric", "yara", "hild")
ADD = {"action": "adjust", "inputs": {"field": "bought", "by": 1}}
ROLL = {"action": "check", "inputs": {"stat": "strength"}}
ASK = {"action": "attack", "inputs": {"target": "hound"}}
MOVES = (ASK, *(ADD, ROLL) * 6)


class Player:
    def __init__(self, table, seat, key, who):
        self.seat, self.key, self.who = seat, key, who
        self.bought = table.view(seat).records[who].bought
        self._numbers, self.unanswered = count(), None
        self.acknowledged, self.adjusted, self.faults = {}, 0, []

    def send(self, server):
        """One request: the one that had no reply, if there is one."""
        if self.unanswered is None:
            number = next(self._numbers)
            move = MOVES[number % len(MOVES)] | {"actor": self.who}
            self.unanswered = move | {"key": f"{self.seat.id}-{number}"}
        status, reply = server.call("POST", "/api/act", self.key, **self.unanswered)
        if status == 200:
            self.acknowledged[self.unanswered["key"]] = reply["action"]
            self.adjusted += self.unanswered["action"] == "adjust"
        else:
            self.faults.append(f"{self.unanswered['action']} was refused: {reply}")
        self.unanswered = None

    def play(self, server):
        try:
            while True:
                self.send(server)
        except (OSError, HTTPException, ValueError):
            pass


def seated(table):
    lobby, players = Lobby(table), []
    for _ in range(2):
        gm, _ = lobby.try_it("d6")
        table.act(gm, Act("edit", "settings", {"field": "by_post", "value": "false"}))
        table.act(gm, Act("check", "hound", {"stat": "strength"}))
        code = table.view(gm).invitation
        players += [Player(table, *lobby.join(code, who, who), who) for who in PLAYERS]
    return players


def stored(table, player):
    """Whether the request that had no reply was carried out."""
    with table.reading(player.seat.campaign) as campaign:
        request = short_id(player.seat.id, player.unanswered["key"])
        return campaign.entry_for_request(request) is not None


def faults(table, players):
    found = faults_in_file(table.database)
    for id in {player.seat.campaign for player in players}:
        found += faults_in(table, id)
    for player in players:
        with table.reading(player.seat.campaign) as campaign:
            log = campaign.entries_after(0, 10**9)
            bought = campaign.records[player.who].bought
        began = [e.action for e in log if e.seat == player.seat.id and e.kind not in ("", "join")]
        if sorted(began) != sorted(player.acknowledged.values()):
            found.append(f"{len(player.acknowledged)} were acknowledged, and {len(began)} stored")
        if bought - player.bought != player.adjusted:
            found.append(f"{player.adjusted} additions came to {bought - player.bought}")
        found += player.faults
    return found


def run(where, kills, seed=0):
    """Gives what happened, and the faults found."""
    random, seen = Random(seed), Counter()
    with closing(Database(where)) as database:
        players = seated(Table(database))
    with running(where) as server:
        for _ in range(kills):
            before = sum(len(player.acknowledged) for player in players)
            threads = [Thread(target=player.play, args=(server,)) for player in players]
            for thread in threads:
                thread.start()
            while sum(len(player.acknowledged) for player in players) < before + len(players):
                assert any(thread.is_alive() for thread in threads) and not players[0].faults
                sleep(0.005)
            sleep(random.uniform(0, 0.1))
            server.kill()
            for thread in threads:
                thread.join()
            # The server opens it first, so that it is the one to recover.
            server.start()
            with closing(Database(where, read_only=True)) as database:
                seen["done but unanswered"] += sum(stored(Table(database), p) for p in players)
            seen["kills"] += 1
        for player in players:
            player.send(server)
    seen["acknowledged"] = sum(len(player.acknowledged) for player in players)
    with closing(Database(where)) as database:
        return seen, faults(Table(database), players)


def main(kills=200, where=None):
    with TemporaryDirectory() as folder:
        seen, found = run(where or Path(folder, "kills.sqlite"), int(kills))
    print(", ".join(f"{what}: {number:,}" for what, number in seen.items()))
    print("\n".join(found) or "Nothing was lost, repeated or half done.")
    return bool(found)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
