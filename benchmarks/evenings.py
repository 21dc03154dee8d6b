"""CPU time of every preview and every piece of advice in the five example evenings.

    python benchmarks/evenings.py [GAME ...] [--samples N] [--slowest N] [--profile WORDS]

Before each action its preview is timed, form and odds together, and before each answer its
question with its advice, as the acting seat gets them. Each sample starts with every remembered
record, answer and distribution cleared, and a case's time is the least of its samples. Talk and
bookkeeping, which have no odds, are left out. Cases that leave odds out are counted, as giving up
is not being fast.
"""

import argparse
import cProfile
import gc
import pstats
import sys
from contextlib import closing
from dataclasses import dataclass
from itertools import count
from math import ceil
from pathlib import Path
from time import process_time

from astragal.analysis.garbage import collect_briefly
from astragal.dice.sources import RandomDice
from astragal.errors import Refusal
from astragal.exchange.script_files import read_script
from astragal.rules.game import find_game
from astragal.table import IN_MEMORY, Act, Database, Reply, Table
from astragal.table.common import find_action
from astragal.table.prospects import NOT_FOLLOWED
from astragal.table.recall import Recall
from astragal.table.script import NOON, _Runner
from astragal.table.script_setup import set_up

EXAMPLES = Path(__file__).parent.parent / "examples"
TARGET = 0.020
NO_ODDS, ON_DEMAND = "no odds", "consequences on demand"
REMEMBERING = tuple(
    f"astragal.{part}"
    for part in ("table.", "analysis.", "dice.", "rules.secrets", "rules.questions", "rules.throws")
)


@dataclass
class Case:
    game: str
    name: str
    seconds: float
    lacks: str


def forget(table):
    table._recall = Recall()
    for name, module in list(sys.modules.items()):
        if name.startswith(REMEMBERING):
            for value in vars(module).values():
                if hasattr(value, "cache_clear") and value.__module__ in (name, "fractions"):
                    value.cache_clear()


def lacking(forecasts):
    if not all(forecasts):
        return NO_ODDS
    return ON_DEMAND if any(each.left_out == NOT_FOLLOWED for each in forecasts) else ""


def preview(table, seat, request):
    shown = table.preview(seat, request.action, request.actor, request.inputs, request.scene)
    return lacking([shown.forecast])


def advice(table, seat, request):
    wanted = []
    table.questions(seat, wanted.append)
    try:
        weighed = [each.job.result() for each in wanted if each.place == request.question]
    except Refusal:
        return NO_ODDS
    return lacking([forecast for each in weighed for forecast in each.forecasts.values()])


class Timing(_Runner):
    def __init__(self, table, game, seats, options):
        super().__init__(table, game, seats)
        self.options, self.cases = options, []

    def play(self, number, step):
        self.number = number
        return super().play(number, step)

    def _request(self, seat, step):
        number, (request, scene) = self.number, super()._request(seat, step)
        if not step.expect.refusal:
            if isinstance(request, Reply):
                prompt = next(q.prompt for q in self.view.questions if q.id == request.question)
                self._time(f"step {number}, advice: {prompt}", advice, seat, request)
            elif isinstance(request, Act):
                action = find_action(self.game, request.action)
                if action in self.game.actions:
                    self._time(f"step {number}, preview: {action.id}", preview, seat, request)
        return request, scene

    def _time(self, name, work, seat, request):
        times = []
        for _ in range(self.options.samples):
            forget(self.table)
            gc.collect()
            start = process_time()
            lacks = work(self.table, seat, request)
            times.append(process_time() - start)
        self.cases.append(Case(self.game.id, name, min(times), lacks))
        if self.options.profile and self.options.profile in name:
            forget(self.table)
            with cProfile.Profile() as profile:
                work(self.table, seat, request)
            print(self.game.id, name)
            pstats.Stats(profile).strip_dirs().sort_stats("cumulative").print_stats(45)


def evening(path, options):
    script, tokens = read_script(path), count()
    game = find_game(script.game)
    with closing(Database(IN_MEMORY)) as database:
        table = Table(database, RandomDice(script.seed), lambda: str(next(tokens)), lambda: NOON)
        runner = Timing(table, game, set_up(table, game, script), options)
        collect_briefly()  # as a server does
        for number, step in enumerate(script.step, 1):
            if not all(check.met for check in runner.play(number, step)):
                sys.exit(f"Step {number} of {path} does not go as it expects.")
    return runner.cases


def row(label, cases):
    times = sorted(case.seconds for case in cases)
    ranks = "".join(f"{times[ceil(p * len(times)) - 1] * 1000:9.1f}" for p in (0.5, 0.99, 1))
    slow = sum(seconds >= TARGET for seconds in times)
    none, part = (sum(case.lacks == what for case in cases) for what in (NO_ODDS, ON_DEMAND))
    return f"{label:<12}{len(cases):6}{ranks}{slow:9}{none:10}{part:11}"


def main():
    paths = {path.parent.name: path for path in sorted(EXAMPLES.glob("*/evening.toml"))}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games", nargs="*", metavar="GAME", help=", ".join(paths))
    parser.add_argument("--samples", type=int, default=3)
    parser.add_argument("--slowest", type=int, default=12, help="how many cases to name")
    parser.add_argument("--profile", metavar="WORDS", help="profile the cases so named")
    options = parser.parse_args()
    if options.samples < 1 or not set(options.games) <= set(paths):
        parser.error(f"take at least one sample, and choose games from {', '.join(paths)}")

    cases = {game: evening(paths[game], options) for game in options.games or paths}
    every = [case for some in cases.values() for case in some]
    print(f"{'':<12} cases   p50 ms   p99 ms   max ms  ≥ 20 ms   no odds  on demand")
    for label, some in {**cases, "all": every}.items():
        print(row(label, some))
    print(
        "\nThe last two columns count cases with no odds, and with consequences only on demand.\n"
    )
    every.sort(key=lambda case: -case.seconds)
    for place, case in enumerate(every):
        if place < options.slowest or case.lacks:
            line = f"{case.seconds * 1000:8.1f} ms  {case.game}, {case.name}"
            print(f"{line}  [{case.lacks}]" if case.lacks else line)


if __name__ == "__main__":
    main()
