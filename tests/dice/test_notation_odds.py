import operator
from collections import Counter
from fractions import Fraction
from functools import cache

import icepool
import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from astragal.dice.notation import NotationError, distribution, roll
from astragal.dice.sources import RandomDice
from astragal.errors import Refusal, TooCostly

QUICK = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=200,
    suppress_health_check=list(HealthCheck),
)
TESTS = {
    "": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}


def odds(text, depth=10):
    dist = distribution(text, depth)
    assert list(dist.weights) == sorted(dist.weights)
    assert all(type(total) is int and weight > 0 for total, weight in dist.weights.items())
    assert sum(dist.weights.values()) == dist.total
    return dist.fractions()


def brute_force(count, faces, modifiers, depth):
    """Follow every sorted handful of dice through each modifier, with no shortcuts."""

    def throw(choices):
        return {(face,): Fraction(1, len(choices)) for face in choices}

    def together(parts):
        hands = {(): Fraction(1)}
        for part in parts:
            joined = Counter()
            for hand, p in hands.items():
                for more, q in part.items():
                    joined[tuple(sorted(hand + more))] += p * q
            hands = joined
        return hands

    @cache
    def becomes(value, name, sign, number, left):
        if name in ("min", "max"):
            return {(max(value, number) if name == "min" else min(value, number),): 1}
        hit = TESTS[sign](value, number)
        if name == "cs":
            return {(int(hit),): 1}
        if hit and name == "ro":
            return throw(faces)
        if hit and name == "rr":
            return throw([face for face in faces if not TESTS[sign](face, number)])
        if not hit or not left:
            return {(value,): 1}
        hands = Counter()
        for face in faces:
            for run, p in becomes(
                face, name, sign, number, 0 if name == "xo" else left - 1
            ).items():
                hands[(value + sum(run),) if name == "!!" else (value, *run)] += Fraction(
                    p, len(faces)
                )
        return hands

    hands = together([throw(faces)] * count)
    for name, sign, number in modifiers:
        after = Counter()
        for hand, p in hands.items():
            if name in ("kh", "kl", "dh", "dl"):
                order = sorted(hand, reverse=name[1] == "h")
                after[tuple(sorted(order[:number] if name[0] == "k" else order[number:]))] += p
            else:
                for new, q in together(becomes(v, name, sign, number, depth) for v in hand).items():
                    after[new] += p * q
        hands = after
    totals = Counter()
    for hand, p in hands.items():
        totals[sum(hand)] += p
    return dict(totals)


class TooMany(Exception):
    pass


class Odometer:
    """A source that goes through every sequence of faces, one sequence to a roll."""

    def __init__(self):
        self.wheels = []
        self.at = 0
        self.ways = 1

    def face(self, low, high):
        if self.at == len(self.wheels):
            self.wheels.append([low, high])
        self.at += 1
        self.ways *= high - low + 1
        return self.wheels[self.at - 1][0]

    def advance(self):
        self.at, self.ways = 0, 1
        while self.wheels and self.wheels[-1][0] == self.wheels[-1][1]:
            self.wheels.pop()
        if self.wheels:
            self.wheels[-1][0] += 1
        return bool(self.wheels)


def every_roll(text, most=20_000):
    source, seen = Odometer(), Counter()
    for _ in range(most):
        total = roll(text, source).total
        seen[total, source.ways] += 1
        if not source.advance():
            totals = Counter()
            for (total, ways), times in seen.items():
                totals[total] += Fraction(times, ways)
            return dict(totals)
    raise TooMany


d = icepool.d


@pytest.mark.parametrize(
    ("text", "depth", "oracle"),
    [
        ("100d6", 10, lambda: 100 @ d(6)),
        ("10d6!", 5, lambda: 10 @ d(6).explode(depth=5)),
        ("3d6!", 0, lambda: 3 @ d(6)),
        ("3d6!!>=5", 3, lambda: 3 @ d(6).explode([5, 6], depth=3)),
        ("20d10kh5", 10, lambda: d(10).highest(20, 5)),
        ("50d20kh10", 10, lambda: d(20).highest(50, 10)),
        ("9d8kl4", 10, lambda: d(8).lowest(9, 4)),
        ("7d12dl2dh1", 10, lambda: d(12).pool(7)[2:-1].sum()),
        ("5d10!!kh3", 3, lambda: d(10).explode(depth=3).highest(5, 3)),
        ("4d6!kh3", 10, lambda: d(6).explode_to_pool(4, depth=10).highest(3).sum()),
        ("5d10!kh3", 2, lambda: d(10).explode_to_pool(5, depth=2).highest(3).sum()),
        ("4d6ro1dl1", 10, lambda: d(6).reroll([1], depth=1).highest(4, 3)),
        ("60d6ro<3", 10, lambda: 60 @ d(6).reroll([1, 2], depth=1)),
        ("8d6rr3", 10, lambda: 8 @ d(6).reroll([3], depth="inf")),
        ("40d10cs>=8", 10, lambda: 40 @ icepool.Die({0: 7, 1: 3})),
        ("4dF+2", 10, lambda: 4 @ icepool.Die([-1, 0, 1]) + 2),
        ("(2d6)d8", 10, lambda: (2 @ d(6)) @ d(8)),
        ("(10d6-9d8)/d4", 10, lambda: (10 @ d(6) - 9 @ d(8)) // d(4)),
        ("d%*d4", 10, lambda: d(100) * d(4)),
        ("{3d6,d20,2d8}kh2", 10, lambda: icepool.highest(3 @ d(6), d(20), 2 @ d(8), keep=2)),
    ],
)
def test_odds_equal_icepools(text, depth, oracle):
    die = oracle()
    assert odds(text, depth) == {n: Fraction(w, die.denominator()) for n, w in die.items() if w}


def test_exploding_successes_follow_the_closed_form():
    one = {0: Fraction(7, 10)}
    one |= {n: Fraction(27, 10 ** (n + 1)) for n in range(1, 11)}
    one[11] = Fraction(3, 10**11)
    assert odds("d10!cs>=8") == one
    assert odds("8d10!cs>=8")[1] == 8 * one[1] * one[0] ** 7


def test_large_pools_are_answered_and_can_be_printed():
    thousand = odds("1000d6")
    assert thousand[1002] == Fraction(1000 + 1000 * 999 // 2, 6**1000)
    assert sum(total * p for total, p in odds("10d10!kh1").items()) == 10 - sum(
        Fraction(face, 10) ** 10 for face in range(10)
    )
    assert odds("10d10!kh3")[3] == Fraction(1, 10**10)
    dropping = odds("200d6dl1")
    lowest = sum(Fraction(face, 6) ** 200 for face in range(1, 7))
    assert sum(total * p for total, p in dropping.items()) == 700 - lowest
    assert all(map(str, odds("3000d20kh1").values()))


@pytest.mark.parametrize(
    "text",
    [
        "4d4kh3ro1",
        "3d4xodl1dh1",
        "3d3xo1kl2xokh2",
        "3d4kh2min3kl1",
        "3d6kh2cs>=5",
        "2d3min1000000000xo>2",
        "3d3min1000000000xo>2kh4",
        "(d3-1)d(d3+1)kh(d2)ro(d2)",
        "{d4,d4,d4}dl1",
        "{d4,d6,2d3,3}dl1dh1",
        "{d4,d6,2d3,3}kh3kl2cs>(d3)",
        "{d4*1000000,d4*1000000}kh1",
        *[f"2d4 {sign} d8" for sign in ("<", "<=", "=", "!=", ">=", ">")],
    ],
)
def test_odds_equal_every_roll(text):
    assert odds(text) == every_roll(text)


keeps = st.tuples(st.sampled_from(["kh", "kl", "dh", "dl"]), st.just(""), st.integers(0, 3))
clamps = st.tuples(st.sampled_from(["min", "max"]), st.just(""), st.integers(0, 4))


def targeted(*names):
    return st.tuples(st.sampled_from(names), st.sampled_from(list(TESTS)), st.integers(1, 3))


@QUICK
@given(
    st.integers(1, 3),
    st.sampled_from(["2", "3", "F"]),
    st.lists(keeps | clamps | targeted("ro", "rr") | targeted("!", "!!", "xo"), max_size=4),
    st.lists(targeted("cs"), max_size=1),
    st.integers(0, 2),
)
def test_any_order_of_modifiers_equals_brute_force(count, size, modifiers, counting, depth):
    faces = [-1, 0, 1] if size == "F" else range(1, int(size) + 1)
    assume(sum(name in ("!", "!!", "xo") for name, _, _ in modifiers) <= 2)
    for name, sign, number in modifiers:
        assume(name not in ("rr", "!", "!!") or not all(TESTS[sign](f, number) for f in faces))
    modifiers = modifiers + counting
    text = f"{count}d{size}" + "".join(f"{name}{sign}{n}" for name, sign, n in modifiers)
    assert odds(text, depth) == brute_force(count, faces, modifiers, depth)


def expressions(*names):
    """Notation with small dice, whose rerolls and explosions are among `names`."""

    def joined(*parts):
        parts = [st.just(part) if isinstance(part, str) else part for part in parts]
        return st.tuples(*parts).map("".join)

    def some(part):
        return st.lists(part, max_size=2).map("".join)

    number = st.sampled_from(["1", "2", "3", "2", "(d2)", "(d3-1)", "(1+1)"])
    keep = joined(st.sampled_from(["kh", "kl", "dh", "dl"]), number)
    sign = st.sampled_from(list(TESTS))
    modifier = (
        keep
        | joined(st.sampled_from(["mi", "ma"]), number)
        | joined(st.sampled_from(names), sign, number)
    )
    count = st.just("") | joined("cs", sign, number)
    dice = joined(number, "d", number | st.just("F"), some(modifier), count)
    operators = st.sampled_from([" + ", " - ", " * ", " / ", " >= ", " < ", " != "])
    return st.recursive(
        dice,
        lambda inner: (
            joined("(", inner, operators, inner | number, ")")
            | joined("-", inner)
            | joined("{", inner, ",", inner, ",", number, "}", some(keep), count)
        ),
        max_leaves=3,
    )


@QUICK
@given(expressions("ro", "xo"))
def test_generated_odds_equal_every_roll(text):
    try:
        expected = every_roll(text, most=1_500)
    except TooMany:
        assume(False)
    except NotationError:
        with pytest.raises(NotationError):
            distribution(text)
    else:
        assert odds(text) == expected


PIECES = [*"0123dF%!xekr+-*/()[]{},<>=# −²\n\0İ", "d6", "2d4", "kh", "dl", "ro", "rr", "cs", "mi"]


@QUICK
@given(
    expressions("ro", "rr", "xo", "!", "!!")
    | st.lists(st.sampled_from(PIECES), max_size=8).map(lambda pieces: "d4" + "".join(pieces))
    | st.text(max_size=12)
)
def test_any_text_works_or_is_refused_in_one_line(text):
    for attempt in (lambda: roll(text, RandomDice(0)).breakdown, lambda: odds(text, depth=1)):
        try:
            attempt()
        except (NotationError, TooCostly) as refusal:
            assert str(refusal).isprintable()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("6/(d3-2)", "by zero"),
        ("(d4-2)d6", "count 0 or more"),
        ("d(d4-1)", "no sides"),
        ("3d6kh(dF)", "make that 0 or more"),
        ("d(d4)!", "never stop"),
        ("(d2*3000)d1+5000d1", "10,000 dice"),
    ],
)
def test_a_roll_that_could_fail_has_no_odds(text, words):
    with pytest.raises(NotationError, match=words):
        distribution(text)


@pytest.mark.parametrize(
    "text",
    [
        "d99999999999999",
        "10000d6",
        "10000d2",
        "1000d6dl1",
        "10000d20kh1",
        "1000d100kh500",
        "d5000*d5000",
        "d(d10000)",
        f"d100000*{2**61 - 1}",
        pytest.param("d6" + "x" * 900, id="many explosions"),
        pytest.param("*".join(["d6"] * 333), id="long product"),
    ],
)
def test_costly_odds_point_to_simulation(text):
    with pytest.raises(TooCostly, match="simulation"):
        distribution(text)


def test_costly_explosions_point_to_a_lower_depth():
    with pytest.raises(TooCostly, match="lower depth"):
        distribution("1000d6!")


@pytest.mark.parametrize("depth", [-1, 1.5, "3"])
def test_depth_is_a_whole_number(depth):
    with pytest.raises(Refusal, match="whole number"):
        distribution("d6!", depth)


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("-" * 900 + "3", 3),
        ("+".join(["d1"] * 333), 333),
        ("*".join("9" * 500), 9**500),
        ("(" * 50 + "1" + ")d1" * 50, 1),
        ("d1kh(-1*-" * 50 + "1" + ")" * 50, 1),
        ("{0," * 50 + "1" + "}kh1" * 50, 1),
    ],
    ids=range(6),
)
def test_the_longest_and_deepest_notation(text, total):
    assert odds(text) == {total: 1}
    result = roll(text, RandomDice(0))
    assert result.total == total
    assert result.breakdown
