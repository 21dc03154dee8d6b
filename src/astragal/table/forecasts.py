"""Odds as a seat is shown them."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache

from msgspec import Struct, field

from astragal.analysis.consequences import Consequences, fraction, outcome_weights
from astragal.analysis.odds import Odds
from astragal.rules.audience import Viewer
from astragal.rules.charts import in_words
from astragal.rules.events import Change, OutcomeKey, Tone
from astragal.rules.game import Game
from astragal.rules.records import Record
from astragal.table.changes import Tag, tags, whose

NEVER = Fraction(0)


class Chance(Struct, frozen=True):
    outcome: OutcomeKey
    label: str
    tone: Tone
    success: bool
    chance: Fraction


class Consequence(Struct, frozen=True):
    """One that is a step of a `spread` has its label. One that is `named` is a rule's flag."""

    text: str
    tone: Tone
    chance: Fraction
    spread: str = ""
    named: bool = False


class Step(Struct, frozen=True):
    value: int
    words: str
    chance: Fraction


class Spread(Struct, frozen=True):
    """Every number that a track can end at, lowest first, and its `mean` change. Of damage to a
    secret track, `field` is empty and the numbers are what is dealt."""

    record: str
    field: str
    label: str
    before: int
    after: tuple[Step, ...]
    mean: Fraction
    tone: Tone

    @property
    def moves(self) -> list[Step]:
        return [step for step in self.after if step.value != self.before]


class Case(Struct, frozen=True):
    """`secrets` are the labels and values that it supposes; there are none if none matters."""

    secrets: tuple[tuple[str, str], ...]
    success: Fraction
    outcomes: tuple[Chance, ...]
    consequences: tuple[Consequence, ...] = ()
    spreads: tuple[Spread, ...] = ()

    @property
    def supposing(self) -> str:
        return ", ".join(f"{label} {value}" for label, value in self.secrets)


class Fixed(Struct, frozen=True):
    """A secret that all the cases suppose to have one of its `possible` values."""

    label: str
    value: str
    possible: tuple[str, ...]


class Forecast(Struct, frozen=True):
    """One case, or one for each value of the secrets. The `consequences` and `spreads` here are
    those that all the cases share, and each case has the rest. `beyond` is the chance past a
    loop's cut-off. `left_out` says which consequences were not followed, if any."""

    cases: tuple[Case, ...]
    consequences: tuple[Consequence, ...] = ()
    spreads: tuple[Spread, ...] = ()
    fixed: tuple[Fixed, ...] = ()
    beyond: Fraction = field(default_factory=lambda: NEVER)  # a schema cannot hold a Fraction
    left_out: str = ""

    @property
    def least(self) -> Fraction:
        return min(case.success for case in self.cases)

    @property
    def most(self) -> Fraction:
        return max(case.success for case in self.cases)

    @property
    def chances(self) -> list[tuple[Chance, ...]]:
        """Each case's outcomes, or just one case's if they are all alike."""
        return [case.outcomes for case in (self.cases if self.unsure else self.cases[:1])]

    @property
    def unsure(self) -> bool:
        """Whether the outcomes differ between the cases."""
        return any(case.outcomes != self.cases[0].outcomes for case in self.cases)

    @property
    def has_more(self) -> bool:
        """Whether there is more to it than a line of certainties."""
        chancy = any(each.chance < 1 for each in self.consequences)
        return chancy or len(self.cases) > 1 or bool(self.left_out)

    @property
    def secrets(self) -> list[str]:
        """The labels of those that differ between the cases."""
        return list(dict.fromkeys(label for case in self.cases for label, _ in case.secrets))


def outcomes_only(every: Sequence[Odds], fixed: Sequence[Fixed] = ()) -> Forecast:
    stated = {each.label for each in fixed}
    cases = [Case(_secrets(odds.supposing, stated), *_outcomes(odds)) for odds in every]
    if all(case.outcomes == cases[0].outcomes for case in cases):
        cases = [Case((), cases[0].success, cases[0].outcomes)]
    return Forecast(tuple(cases), fixed=tuple(fixed), beyond=max(odds.beyond for odds in every))


def forecast(
    every: Sequence[Odds], followed: Sequence[Consequences], game: Game, viewer: Viewer, actor: str
) -> Forecast:
    """For each case, `every` gives the outcomes and `followed` the consequences."""
    distinct = dict(zip(followed, every, strict=True))
    told = [_told(each, game, viewer, actor) for each in distinct]
    shared = tuple(c for c in told[0][0] if all(c in other for other, _ in told[1:]))
    spreads = tuple(s for s in told[0][1] if all(s in other for _, other in told[1:]))
    rest = {
        each: (
            *_outcomes(odds),
            tuple(c for c in its if c not in shared) if len(its) > len(shared) else (),
            tuple(s for s in its_spreads if s not in spreads),
        )
        for (each, odds), (its, its_spreads) in zip(distinct.items(), told, strict=True)
    }
    cases = [
        Case(_secrets(odds.supposing, set()), *rest[each])
        for odds, each in zip(every, followed, strict=True)
    ]
    if all(
        case.outcomes == cases[0].outcomes and not (case.consequences or case.spreads)
        for case in cases
    ):
        cases = [Case((), cases[0].success, cases[0].outcomes)]
    known = all(each.complete for each in followed)
    return Forecast(
        tuple(cases),
        shared,
        spreads,
        beyond=max(each.beyond for each in distinct),
        left_out="" if known else "Whatever follows from a secret is left out.",
    )


def _secrets(
    supposing: Sequence[tuple[str, object]], stated: set[str]
) -> tuple[tuple[str, str], ...]:
    return tuple((k, in_words(value, None)) for k, value in supposing if k not in stated)


def _outcomes(odds: Odds) -> tuple[Fraction, tuple[Chance, ...]]:
    weights, total = outcome_weights(odds), odds.ends.total
    chances = [
        Chance(o.key, o.label, o.tone, o.worth > 0, fraction(weight, total))
        for o, weight in weights.items()
    ]
    return fraction(sum(w for o, w in weights.items() if o.worth > 0), total), tuple(chances)


@lru_cache(maxsize=2048)
def _tags(game: Game, before: Record, after: Record, viewer: Viewer, actor: str) -> list[Tag]:
    return list(dict.fromkeys(tags(game, Change(before, after), viewer, actor)))


def _told(
    followed: Consequences, game: Game, viewer: Viewer, actor: str
) -> tuple[list[Consequence], list[Spread]]:
    """What the rule names comes first, and then the likeliest."""
    if not (followed.versions or followed.flags or followed.dealt):
        return [], []
    weights: dict[tuple[str, Tag], int] = {}
    for (before, after), weight in followed.versions.items():
        for tag in _tags(game, before, after, viewer, actor):
            weights[before.id, tag] = weights.get((before.id, tag), 0) + weight
    reported = {(id, tag.field) for id, tag in weights}
    spreads = {(s.record, s.field): s for s in _spreads(followed, actor, reported)}

    found = []
    for flag, weight in sorted(followed.flags.items(), key=lambda pair: (-pair[1], pair[0])):
        found.append(Consequence(flag, "bad", fraction(weight, followed.total), named=True))
    for (id, tag), weight in sorted(
        weights.items(), key=lambda pair: (-pair[1], pair[0][0] != actor, pair[0][0])
    ):
        spread = its.label if (its := spreads.get((id, tag.field))) else ""
        found.append(Consequence(tag.text, tag.tone, fraction(weight, followed.total), spread))
    return found, [*_damage(followed), *spreads.values()]


def _spreads(
    followed: Consequences, actor: str, reported: set[tuple[str, str]]
) -> Iterator[Spread]:
    total = followed.total
    for id, name in sorted(followed.shifts.keys() & reported, key=lambda k: (k[0] != actor, k)):
        shift = followed.shifts[id, name]
        weights = {**shift.after, shift.before: total - followed.lost - sum(shift.after.values())}
        steps = tuple(
            Step(value, in_words(value, shift.field), fraction(weight, total))
            for value, weight in sorted(weights.items())
            if weight
        )
        bad = shift.field.worse == ("up" if shift.gain > 0 else "down")
        label, mean = whose(shift.record, actor) + shift.field.label, fraction(shift.gain, total)
        yield Spread(id, name, label, shift.before, steps, mean, "bad" if bad else "")


def _damage(followed: Consequences) -> Iterator[Spread]:
    total = followed.total
    for (id, label), dealt in sorted(followed.dealt.items()):
        weights = {**dealt, 0: total - followed.lost - sum(dealt.values())}
        steps = tuple(Step(n, str(n), fraction(w, total)) for n, w in sorted(weights.items()) if w)
        mean = fraction(sum(amount * weight for amount, weight in dealt.items()), total)
        yield Spread(id, "", label, 0, steps, mean, "")
