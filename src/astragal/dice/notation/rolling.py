"""Rolling a tree, left to right, with faces from a source.

Each node is first made into a function, so that what the text settles is worked out only once.
"""

from collections.abc import Callable
from functools import lru_cache
from operator import attrgetter

from astragal.dice.notation import meaning
from astragal.dice.notation.meaning import (
    CLAMPS,
    COMPARISONS,
    KEEPS,
    OPERATORS,
    REPEATS,
    REROLLS,
    ends,
)
from astragal.dice.notation.parser import parse
from astragal.dice.notation.results import Die, Roll, Tray, recording
from astragal.dice.notation.tree import Chain, Dice, Group, Modifier, Node, Number, Wrapped
from astragal.dice.sources import Source

Value = Callable[[Tray], int]
# Takes the dice still kept and their size, and gives those kept afterwards.
Change = Callable[[Tray, list[Die], int], list[Die]]

_VALUE, _KEPT = attrgetter("value"), attrgetter("kept")


def roll(text: str, source: Source) -> Roll:
    """Roll notation. The source is left open: calling its `finish` is the caller's job."""
    return roller(text)(source)


@lru_cache(maxsize=512)
def roller(text: str) -> Callable[[Source], Roll]:
    """A function that rolls this notation."""
    expression = parse(text)
    return recording(expression, _value(expression.root))


def _value(node: Node) -> Value:
    match node:
        case Number():
            number = node.value
            return lambda tray: number
        case Wrapped():
            inner = _value(node.inner)
            return (lambda tray: -inner(tray)) if node.negated else inner
        case Chain():
            return _chain(node)
        case Dice():
            return _term(node)
        case Group():
            return _group(node)


def _part(node: Node) -> tuple[int, Value | None]:
    """A plain number, which saves a call, or else the way to work one out."""
    return (node.value, None) if isinstance(node, Number) else (0, _value(node))


def _chain(chain: Chain) -> Value:
    first = _value(chain.first)
    links = [(sign, OPERATORS[sign], *_part(right), column) for sign, right, column in chain.links]

    def value(tray: Tray) -> int:
        total = first(tray)
        for sign, operate, operand, right, column in links:
            if right:
                operand = right(tray)
            if not operand and sign == "/":
                raise meaning.division_by_zero(column)
            total = operate(total, operand)
        return +total  # A comparison leaves a bool.

    return value


def _term(term: Dice) -> Value:
    stated_count, rolled_count = _part(term.count)
    stated_sides, rolled_sides = _part(term.sides)
    modifiers = term.modifiers
    counting = modifiers[-1] if modifiers and modifiers[-1].kind == "cs" else None
    changes = [_change(term, modifier) for modifier in modifiers if modifier is not counting]
    counted = _counted(term, counting) if counting else None

    def value(tray: Tray) -> int:
        count = rolled_count(tray) if rolled_count else stated_count
        sides = rolled_sides(tray) if rolled_sides else stated_sides
        if count < 0 or sides < 1:
            meaning.check_dice(count, sides, term.where)
        kept = tray.terms[term] = tray.throw(term, count, sides)
        if modifiers:
            for change in changes:
                kept = change(tray, kept, sides)
            if counted:
                return counted(tray, kept, sides)
        total = 0
        for die in kept:
            total += die.value
        return total

    return value


def _change(term: Dice, modifier: Modifier) -> Change:
    if modifier.kind in KEEPS:
        return _keep(term, modifier)
    return _clamp(modifier) if modifier.kind in CLAMPS else _roll_again(term, modifier)


def _keep(term: Dice, modifier: Modifier) -> Change:
    assert modifier.amount is not None
    stated, rolled = _part(modifier.amount)
    kind, highest = modifier.kind, meaning.highest_stay(modifier.kind)

    def change(tray: Tray, kept: list[Die], sides: int) -> list[Die]:
        amount = stated
        if rolled:
            amount = rolled(tray)
            meaning.check_keep(amount, term.where)
        ranked = kept[:]
        ranked.sort(key=_VALUE, reverse=highest)
        for die in ranked[meaning.how_many_stay(kind, amount, len(kept)) :]:
            _discard(die)
        return [*filter(_KEPT, kept)]

    return change


def _clamp(modifier: Modifier) -> Change:
    assert modifier.amount is not None
    amount = _value(modifier.amount)
    beyond = COMPARISONS["<" if modifier.kind == "min" else ">"]

    def change(tray: Tray, kept: list[Die], sides: int) -> list[Die]:
        bound = amount(tray)
        for die in kept:
            if beyond(die.value, bound):
                die.value = bound
        return kept

    return change


def _roll_again(term: Dice, modifier: Modifier) -> Change:
    """Rerolls and explosions."""
    amount = _target(term, modifier)
    kind, comparison = modifier.kind, modifier.comparison
    matches, repeats, rerolls = COMPARISONS[comparison], kind in REPEATS, kind in REROLLS
    # The parser has checked that it ends, if it had the numbers.
    checked = isinstance(term.sides, Number) and isinstance(modifier.amount, Number | None)

    def change(tray: Tray, kept: list[Die], sides: int) -> list[Die]:
        target = amount(tray, sides)
        if not checked:
            meaning.check_ends(kind, comparison, target, *ends(sides, term.fudge), term.where)
        added = []
        for die in kept:
            last, shown = die, die.value
            while matches(shown, target):
                (new,) = tray.throw(term, 1, sides)
                shown = new.face
                if kind == "!!":
                    die.value += shown
                    die.extras += (new,)
                    new.value = 0
                else:
                    added.append(new)
                    if rerolls:
                        _discard(last)
                    else:
                        last.exploded = True
                if not repeats:
                    break
                last = new
        if not added:
            return kept
        tray.terms[term] = tray.terms[term] + added
        return [*filter(_KEPT, kept + added)]

    return change


def _counted(term: Dice, modifier: Modifier) -> Callable[[Tray, list[Die], int], int]:
    amount = _target(term, modifier)
    matches = COMPARISONS[modifier.comparison]

    def counted(tray: Tray, kept: list[Die], sides: int) -> int:
        target = amount(tray, sides)
        return sum([matches(die.value, target) for die in kept])

    return counted


def _target(term: Dice, modifier: Modifier) -> Callable[[Tray, int], int]:
    if modifier.amount is None:
        return lambda tray, sides: ends(sides, term.fudge)[1]
    stated, rolled = _part(modifier.amount)
    return lambda tray, sides: rolled(tray) if rolled else stated


def _group(group: Group) -> Value:
    members = [_value(member) for member in group.members]
    modifiers = [(m.kind, m.comparison, _value(m.amount)) for m in group.modifiers if m.amount]

    def value(tray: Tray) -> int:
        totals, dice = [], []
        for member in members:
            first = len(tray.dice)
            totals.append(member(tray))
            dice.append(tray.dice[first:])
        kept = list(range(len(totals)))
        for kind, comparison, rolled in modifiers:
            amount = rolled(tray)
            if kind == "cs":
                return sum([COMPARISONS[comparison](totals[i], amount) for i in kept])
            meaning.check_keep(amount, group.where)
            kept.sort(key=totals.__getitem__, reverse=meaning.highest_stay(kind))
            stay = meaning.how_many_stay(kind, amount, len(kept))
            for i in kept[stay:]:
                tray.dropped += (group.members[i],)
                for die in dice[i]:
                    die.kept = False
            del kept[stay:]
        return sum([totals[i] for i in kept])

    return value


def _discard(die: Die) -> None:
    die.kept = False
    for extra in die.extras:
        extra.kept = False
