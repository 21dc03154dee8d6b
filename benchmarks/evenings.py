"""CPU time of every preview and every piece of advice in the five example evenings.

    python benchmarks/evenings.py [GAME ...] [--samples N] [--slowest N] [--profile WORDS]

Before each action its preview is timed, and before each answer its question's advice, as the
acting seat gets them. Each sample starts with all that the table remembers cleared, and a case's
time is the least of its samples. Talk and bookkeeping, which have no odds, are left out. A case
that spent a budget is counted, as giving up is not being fast.
"""

import argparse
import cProfile
import gc
import pstats
import sys
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import count
from math import ceil
from pathlib import Path
from time import process_time

from astragal.dice.sources import RandomDice
from astragal.errors import Refusal, TooCostly
from astragal.rules.game import find_game
from astragal.table import IN_MEMORY, Act, Database, Reply, Table
from astragal.table.common import find_action
from astragal.table.script import NOON, _Runner
from astragal.table.script_files import read_script
from astragal.table.script_setup import set_up

EXAMPLES = Path(__file__).parent.parent / "examples"
TARGET = 0.020


@dataclass
class Case:
    game: str
    name: str
    seconds: float
    spent_budget: bool
    no_odds: bool


def forget():
    for name, module in list(sys.modules.items()):
        if name.startswith("astragal.table."):
            for value in vars(module).values():
                if hasattr(value, "cache_clear") and value.__module__ == name:
                    value.cache_clear()


@contextmanager
def spent_budgets():
    """Notices a budget running out, wherever that is caught."""
    seen = []

    def noting(self, *args):
        seen.append(self)
        Refusal.__init__(self, *args)

    TooCostly.__init__ = noting
    try:
        yield seen
    finally:
        del TooCostly.__init__


def preview(table, seat, request):
    shown = table.preview(seat, request.action, request.actor, request.inputs, request.scene)
    return shown.forecast is not None


def advice(table, seat, request):
    (question,) = (q for q in table.questions(seat) if q.id == request.question)
    return any(option.forecast for option in question.options)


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
            forget()
            gc.collect()
            with spent_budgets() as spent:
                start = process_time()
                has_odds = work(self.table, seat, request)
                times.append(process_time() - start)
        gave_up = bool(spent)
        self.cases.append(Case(self.game.id, name, min(times), gave_up, gave_up and not has_odds))
        if self.options.profile and self.options.profile in name:
            forget()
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
        gc.freeze()
        for number, step in enumerate(script.step, 1):
            if not all(check.met for check in runner.play(number, step)):
                sys.exit(f"Step {number} of {path} does not go as it expects.")
    return runner.cases


def row(label, cases):
    times = sorted(case.seconds for case in cases)
    ranks = "".join(f"{times[ceil(p * len(times)) - 1] * 1000:9.1f}" for p in (0.5, 0.99, 1))
    slow = sum(seconds >= TARGET for seconds in times)
    none = sum(case.no_odds for case in cases)
    part = sum(case.spent_budget for case in cases) - none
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
    print(f"{'':<12} cases   p50 ms   p99 ms   max ms  ≥ 20 ms   no odds  some odds")
    for label, some in {**cases, "all": every}.items():
        print(row(label, some))
    print("\nThe last two columns count cases that spent a budget.\n")
    every.sort(key=lambda case: -case.seconds)
    for place, case in enumerate(every):
        if place < options.slowest or case.spent_budget:
            note = "no odds" if case.no_odds else "only some odds" if case.spent_budget else ""
            line = f"{case.seconds * 1000:8.1f} ms  {case.game}, {case.name}"
            print(f"{line}  [budget spent: {note}]" if note else line)


if __name__ == "__main__":
    main()
