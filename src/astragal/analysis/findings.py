"""A simulation's report as people and programs read it, the same at every front door."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate
from math import sqrt
from typing import Any, NamedTuple

from astragal.analysis.simulation import Chance, Report
from astragal.dice.figures import bands
from astragal.rules.actions import Outcome
from astragal.rules.clock import counted
from astragal.rules.events import Tone
from astragal.rules.fields import fields_of
from astragal.rules.game import find_game
from astragal.rules.tactics import Tactics

MOST_BARS, BANDS = 16, 12
SCALE = 10**9


class Fate(NamedTuple):
    """The chance that someone is out of it at the end, and of each way."""

    id: str
    name: str
    falls: Chance
    how: dict[str, Chance]


class Side(NamedTuple):
    heading: str
    tone: Tone
    fates: list[Fate]

    @property
    def only_way(self) -> str:
        """If all who fall do so in one way, its word, which then need be said only once."""
        words = {word for fate in self.fates for word in fate.how}
        return words.pop() if len(words) == 1 else ""


class Length(NamedTuple):
    """In rounds, of the fights that are decided. Nine in ten or more take `low` to `high`."""

    mean: float
    margin: float
    deviation: float
    low: int
    median: int
    high: int
    chances: dict[int, float]

    @property
    def bars(self) -> dict[str, Fraction]:
        """Without the ends that are too thin to draw."""
        drawn = [rounds for rounds, chance in self.chances.items() if chance >= 0.002]
        every = range(min([self.low, *drawn]), max([self.high, *drawn]) + 1)
        weights = {rounds: round(self.chances.get(rounds, 0) * SCALE) for rounds in every}
        return {
            label: Fraction(sum(weights[rounds] for rounds in band), SCALE)
            for label, band in bands(weights, MOST_BARS, BANDS).items()
        }


@dataclass(frozen=True)
class Findings:
    """`sampled` is how many fights were played, and 0 if the chances are exact."""

    game: str
    tactics: Tactics
    sampled: int
    seed: int | None
    outcomes: dict[Outcome, Chance]
    length: Length | None
    any_of_party: Fate
    party: list[Fate]
    foes: list[Fate]

    @property
    def noun(self) -> str:
        return noun_for(type(self.tactics))

    @property
    def endings(self) -> dict[Outcome, Chance]:
        """The outcomes worth showing: the first two, and any other that happens."""
        main = list(self.outcomes)[:2]
        return {each: p for each, p in self.outcomes.items() if p.value or each in main}

    @property
    def who_falls(self) -> list[Side]:
        party = [self.any_of_party, *self.party] if self.party[1:] else self.party
        sides = Side("Who falls", "bad", party), Side("Which foes fall", "good", self.foes)
        return [side for side in sides if side.fates]

    @property
    def likeliest(self) -> Outcome:
        return max(self.outcomes, key=lambda outcome: self.outcomes[outcome].value)

    @property
    def headline(self) -> str:
        chance = self.outcomes[self.likeliest].value
        tenths = int(chance * 10 + Fraction(1, 2))
        if chance < 1:
            often = "almost every time" if tenths == 10 else f"about {tenths} times in 10"
        else:
            often = f"in every {self.noun} played" if self.sampled else "every time"
        return f"{self.likeliest.label} {often}."

    @property
    def how_long(self) -> str:
        if (length := self.length) is None:
            return ""
        unit, (*decided, undecided) = self.tactics.round_name, self.outcomes
        start = "It"
        if self.outcomes[undecided].value:
            label = "It is decided" if decided[1:] else decided[0].label
            start = f"When {label[0].lower()}{label[1:]}, it"
        if len(length.chances) == 1:
            return f"{start} takes {counted(length.median, unit)}."
        usual = counted(length.high, unit)
        usual = usual if length.low == length.high else f"{length.low} to {usual}"
        return f"{start} takes {length.mean:.1f} {unit}s on average, and usually {usual}."

    def as_data(self) -> dict[str, Any]:
        tactics, length = self.tactics, self.length
        return {
            "game": self.game,
            "exact": not self.sampled,
            "fights": self.sampled,
            "seed": self.seed,
            "choices": {name: getattr(tactics, name) for name in fields_of(type(tactics))},
            "tactics": tactics.stated(),
            "outcomes": {
                outcome.key: {"label": outcome.label, **self._chance(chance)}
                for outcome, chance in self.outcomes.items()
            },
            "length": length and {"unit": tactics.round_name, **length._asdict()},
            "any_of_party": self._falls(self.any_of_party),
            "party": list(map(self._fate, self.party)),
            "foes": list(map(self._fate, self.foes)),
        }

    def _fate(self, fate: Fate) -> dict[str, Any]:
        return {"id": fate.id, "name": fate.name, **self._falls(fate)}

    def _falls(self, fate: Fate) -> dict[str, Any]:
        how = {word: self._chance(chance) for word, chance in fate.how.items()}
        return {"falls": self._chance(fate.falls), "how": how}

    def _chance(self, chance: Chance) -> dict[str, Any]:
        data = {"chance": float(chance.value), "low": chance.low, "high": chance.high}
        if self.sampled:
            return data
        # Python refuses to write a very long int, but not a Decimal.
        above, below = map(Decimal, chance.value.as_integer_ratio())
        return data | {"fraction": f"{above}/{below}" if below > 1 else str(above)}


def noun_for(kind: type[Tactics]) -> str:
    return "fight" if kind.needs_foes else "run"


def warm_up(game: str) -> None:
    """Has a worker load all that a simulation needs."""
    find_game(game)


def findings_of(report: Report) -> Findings:
    tactics, table = report.fight.tactics, report.fight.table
    party, foes = (
        [_fate_of(report, id, table[id].title, id) for id in side]
        for side in (tactics.party, tactics.foes)
    )
    return Findings(
        report.fight.game,
        tactics,
        report.sampled,
        report.seed,
        dict(zip(tactics.outcomes, report.outcomes.values(), strict=True)),
        _length(report),
        _fate_of(report, "", "Any of the party", *tactics.party),
        party,
        foes,
    )


def _fate_of(report: Report, id: str, name: str, *who: str) -> Fate:
    likeliest_first = sorted(report.fates(*who).items(), key=lambda way: -way[1].value)
    return Fate(id, name, report.falls(*who), dict(likeliest_first))


def _length(report: Report) -> Length | None:
    if report.mean_length is None:
        return None
    (mean, margin), decided = report.mean_length, sum(report.lengths.values())
    chances = {rounds: p / decided for rounds, p in sorted(report.lengths.items()) if p}
    running = list(zip(chances, accumulate(chances.values()), strict=True))
    low, median, high = (
        next(rounds for rounds, so_far in running if so_far >= share - 1 / SCALE)
        for share in (0.05, 0.5, 0.95)
    )
    deviation = sqrt(sum((rounds - mean) ** 2 * p for rounds, p in chances.items()))
    return Length(mean, margin, deviation, low, median, high, chances)
