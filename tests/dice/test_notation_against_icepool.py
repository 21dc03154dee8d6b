"""Seeded random notation, written out as text and built in icepool side by side."""

import operator
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import pairwise
from random import Random

import icepool
import pytest
from icepool import Die, Pool

import astragal

TARGETS = {
    "": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
    **dict.fromkeys(["<=", "≤"], operator.le),
    **dict.fromkeys([">=", "≥"], operator.ge),
}
COMPARISONS = {
    **{sign: test for sign, test in TARGETS.items() if sign},
    **dict.fromkeys(["=", "=="], operator.eq),
    **dict.fromkeys(["!=", "≠"], operator.ne),
}
SUMS = {"+": operator.add, **dict.fromkeys("-−–", operator.sub)}
PRODUCTS = {
    **dict.fromkeys("*×", operator.mul),
    **dict.fromkeys(["/", "//", "÷"], operator.floordiv),
}
KEEPS = {
    **dict.fromkeys(["kh", "k"], lambda pool, n: pool.highest(n)),
    "kl": lambda pool, n: pool.lowest(n),
    **dict.fromkeys(["dl", "pl", "d"], lambda pool, n: pool.lowest(drop=n)),
    **dict.fromkeys(["dh", "ph"], lambda pool, n: pool.highest(drop=n)),
}
CLAMPS = {"min": max, "mi": max, "max": min, "ma": min}
IN_PLACE = ["ro", "rr", "!!", *CLAMPS]
ADDING = ["!", "x", "e", "xo"]


class Unfit(Exception):
    """Notation that is refused, or too large to be quick."""


def need(condition):
    if not condition:
        raise Unfit


def matching(faces, name, test, target):
    hits = [face for face in faces if test(face, target)]
    need(name in ("ro", "xo", "cs") or len(hits) < len(faces))
    return hits


def explosions(name, depth):
    return min(depth, 1) if name == "xo" else depth


def worth(fresh, steps, depth):
    """A function from a die's value to all that it comes to after these steps."""
    if not steps:
        return lambda value: Die([value])
    (name, test, target), rest = steps[0], worth(fresh, steps[1:], depth)
    if name in CLAMPS:
        return lambda value: rest(CLAMPS[name](value, target))
    if name == "cs":
        return lambda value: Die([int(test(value, target))])
    hits = matching(fresh.outcomes(), name, test, target)

    @cache
    def after(value, left):
        if not test(value, target):
            return rest(value)
        if name in ("ro", "rr"):
            return (fresh if name == "ro" else fresh.reroll(hits, depth="inf")).map(rest)
        if not left:
            return rest(value)
        if name == "!!":
            return (value + fresh.explode(hits, depth=left - 1)).map(rest)
        return rest(value) + fresh.map(lambda face: after(face, left - 1))

    return lambda value: after(value, explosions(name, depth))


def kept(pool, keeps):
    for name, _, amount in keeps:
        pool = KEEPS[name](pool, amount)
    return pool


def term_odds(count, fresh, before, keeps, after, depth):
    if not keeps or not count:
        return count @ fresh.map(worth(fresh, before + after, depth))
    if before and before[0][0] in ADDING:
        ((name, test, target),) = before
        hits = matching(fresh.outcomes(), name, test, target)
        pool = fresh.explode_to_pool(count, hits, depth=explosions(name, depth))
    else:
        pool = fresh.map(worth(fresh, before, depth)).pool(count)
    if not after:
        return kept(pool, keeps).sum()
    each = worth(fresh, after, depth)
    return kept(pool, keeps).expand().map(lambda hand: sum(map(each, hand), Die([0])), star=False)


class Writer:
    """Each method gives some text and its odds. `used` counts the spellings chosen."""

    def __init__(self, random, depth):
        self.random, self.depth, self.used = random, depth, Counter()

    def pick(self, choices):
        choice = self.random.choice(list(choices))
        self.used[choice] += 1
        return choice

    def sometimes(self, name, chance):
        happens = self.random.random() < chance
        self.used[name] += happens
        return happens

    def notation(self):
        text, die = self.comparison(2)
        text = text.upper() if self.sometimes("capitals", 0.2) else text
        return text + self.pick(["", "", " fire damage", " # 2d6 + 1"]), die

    def comparison(self, room):
        text, die = self.chain(SUMS, lambda: self.chain(PRODUCTS, lambda: self.signed(room)))
        if self.sometimes("comparison", 0.1):
            sign, (other, right) = self.pick(COMPARISONS), self.signed(room)
            return f"{text} {sign} {other}", COMPARISONS[sign](die, right).map(int, star=False)
        return text, die

    def chain(self, operators, part):
        text, die = part()
        while self.random.random() < 0.2:
            sign, (other, right) = self.pick(operators), part()
            need(operators[sign] is not operator.floordiv or not right.quantity(0))
            need(len(die) * len(right) < 2_000)
            space = self.random.choice(["", " "])
            text, die = f"{text}{space}{sign}{space}{other}", operators[sign](die, right)
        return text, die

    def signed(self, room):
        if room and self.sometimes("group", 0.15):
            text, die = self.group(room - 1)
        elif room and self.sometimes("parentheses", 0.1):
            text, die = self.comparison(room - 1)
            text = f"({text})"
        else:
            text, die = self.amount(0, 9) if self.sometimes("number", 0.2) else self.dice()
        text += "[a d6]" if self.sometimes("label", 0.1) else ""
        signs = self.pick(["-", "+", "--", "-+"]) if self.sometimes("signs", 0.1) else ""
        return signs + text, -die if signs.count("-") % 2 else die

    def amount(self, low, high):
        number = self.random.randint(low, high)
        if self.sometimes("rolled amount", 0.1):
            return f"(d2+{number}-1)", Die([number, number + 1])
        return str(number), Die([number])

    def modifier(self, names, low, high):
        """Its text, and then its name, its test and the odds of its amount (None: the top face)."""
        name = self.pick(names)
        if name in KEEPS and name != "d" and self.sometimes("bare keep", 0.2):
            return name, (name, None, Die([1]))
        if name in (*ADDING, "!!", "cs") and low < 0 and self.sometimes("bare target", 0.4):
            return name, (name, operator.ge, None)
        sign = "" if name in KEEPS or name in CLAMPS else self.pick(TARGETS)
        if low < 0 and (sign or name in IN_PLACE[:2]) and self.sometimes("negative", 0.1):
            return f"{name}{sign}-1", (name, TARGETS[sign], Die([-1]))
        text, amount = self.amount(max(low, 0), high)
        need(name != "d" or text.isdigit())
        return name + sign + text, (name, TARGETS[sign], amount)

    def some(self, most, names, low, high):
        return [self.modifier(names, low, high) for _ in range(self.random.randint(0, most))]

    def dice(self):
        text, count = ("", Die([1])) if self.sometimes("no count", 0.2) else self.amount(0, 4)
        if self.sometimes("d%", 0.03):
            return f"{text}d%", count @ icepool.d(100)
        fudge = self.sometimes("dF", 0.15)
        size, sides = ("F", Die([1])) if fudge else self.amount(1, 6)
        top = sides.min_outcome()
        if self.sometimes("keep among exploded", 0.15):
            before = [self.modifier(ADDING, -1, top)]
        else:
            before = self.some(2, IN_PLACE, -1, top)
        keeps = self.some(2, KEEPS, 0, 3)
        after = self.some(1, IN_PLACE + ADDING, -1, top)
        after += [self.modifier(["cs"], -1, top)] if self.sometimes("cs", 0.2) else []
        spellings = [spelling for spelling, _ in before + keeps + after]
        text += f"d{size}{''.join(spellings)}"
        # Bare names can run together into another one, and "d1" may not drop every die.
        for one, other in pairwise(spellings):
            need(one + other[0] != "!!" and not (one[-1].isalpha() and other[0] == "d"))
        need(all(int(s[1:]) < count.min_outcome() for s, (name, *_) in keeps if name == "d"))

        def known(count, sides, *amounts):
            fresh, amounts = Die([-1, 0, 1]) if fudge else icepool.d(sides), iter(amounts)
            stages = (
                [(name, test, sides if n is None else next(amounts)) for _, (name, test, n) in part]
                for part in (before, keeps, after)
            )
            return term_odds(count, fresh, *stages, self.depth)

        amounts = [n for _, (*_, n) in before + keeps + after if n is not None]
        return text, icepool.map(known, count, sides, *amounts, star=False)

    def group(self, room):
        texts, dice = zip(
            *[self.comparison(room) for _ in range(self.random.randint(2, 3))], strict=True
        )
        if self.sometimes("like members", 0.3):
            texts, dice = texts[:1] * len(texts), dice[:1] * len(dice)
        need(sum(map(len, dice)) < 60)
        keeps = self.some(2, ["kh", "kl", "dh", "dl"], 0, 2)
        counting = self.some(1, ["cs"], 0, 6)

        def known(*amounts):
            steps = [(*step[:2], n) for (_, step), n in zip(keeps + counting, amounts, strict=True)]
            each = worth(None, steps[len(keeps) :], 0)
            hands = kept(Pool(dice), steps[: len(keeps)]).expand()
            return hands.map(lambda hand: sum(map(each, hand), Die([0])), star=False)

        opener, closer = self.pick(["{}", "()"])
        text = opener + ", ".join(texts) + closer + "".join(text for text, _ in keeps + counting)
        amounts = [step[2] for _, step in keeps + counting]
        return text, icepool.map(known, *amounts, star=False) if amounts else known()


def written(seed):
    random = Random(seed)
    while True:
        writer = Writer(random, depth=random.randint(0, 2))
        try:
            return writer, *writer.notation()
        except Unfit:
            continue


def fractions(die):
    return {total: Fraction(ways, die.denominator()) for total, ways in die.items() if ways}


def test_random_notation_has_icepools_odds():
    used = Counter()
    for seed in range(400):
        writer, text, die = written(seed)
        assert astragal.odds(text, depth=writer.depth) == fractions(die), (text, writer.depth)
        used += writer.used
    spellings = {*TARGETS, *COMPARISONS, *SUMS, *PRODUCTS, *KEEPS, *IN_PLACE, *ADDING}
    forms = {"dF", "d%", "cs", "{}", "()", "rolled amount", "bare target", "bare keep", "negative"}
    assert spellings | forms <= used.keys()


@pytest.mark.parametrize("seed", range(4))
def test_large_pools_have_icepools_odds(seed):
    random = Random(seed)
    for _ in range(15):
        count, sides = random.randint(2, 16), random.choice([2, 3, 6, 10, 12])
        before = random.choice([[], [], [("ro", operator.eq, 1)], [("min", None, 2)]])
        keeps = [
            (random.choice(["kh", "kl", "dh", "dl"]), None, random.randint(1, count - 1))
            for _ in range(random.choice([0, 1, 1, 1, 2]))
        ]
        text = f"{count}d{sides}" + "".join(f"{name}{n}" for name, _, n in before + keeps)
        expected = term_odds(count, icepool.d(sides), before, keeps, [], 0)
        assert astragal.odds(text) == fractions(expected), text
