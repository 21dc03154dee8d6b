"""Text to tree, by recursive descent.

comparison = sum [("=" | "!=" | "<" | "<=" | ">" | ">=") sum]
sum        = product {("+" | "-") product}
product    = signed {("*" | "/") signed}
signed     = {"+" | "-"} (dice | group | amount) {label}
dice       = [amount] "d" (amount | "%" | "f") {modifier}
group      = "{" comparison {"," comparison} "}" {modifier}
amount     = digits | "(" comparison ")"
"""

import re
from functools import lru_cache

from astragal.dice.notation import meaning
from astragal.dice.notation.comments import read_comment
from astragal.dice.notation.meaning import ADDS_DICE, CLAMPS, KEEPS, REROLLS
from astragal.dice.notation.tree import (
    Chain,
    Dice,
    Expression,
    Group,
    Modifier,
    Node,
    NotationError,
    Number,
    Wrapped,
)
from astragal.errors import quote

# One character for one, so that a place in the folded text is the same place in what was typed.
_FOLD = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ−–×÷", "abcdefghijklmnopqrstuvwxyz--*/")
_SYNONYMS = {
    "k": "kh",
    "d": "dl",
    "pl": "dl",
    "ph": "dh",
    "x": "!",
    "e": "!",
    "mi": "min",
    "ma": "max",
    "//": "/",
    "==": "=",
    "≠": "!=",
    "≤": "<=",
    "≥": ">=",
}
_DIGITS = re.compile(r"[0-9]+")
_COMPARISON = re.compile(r"[<>=!]=|[<>=≠≤≥]")
_TARGET = re.compile(r"[<>=]=|[<>=≤≥]")
_SUM = re.compile(r"[-+]")
_PRODUCT = re.compile(r"\*|//?")
_MODIFIER = re.compile(r"k[hl]?|[dp][hl]|d(?=[0-9])|r[or]?|!!?|xo?|e|min?|max?|cs")


def parse(text: str) -> Expression:
    """Read notation, or raise `NotationError` saying what is wrong, where, and what would work."""
    if len(text) > meaning.MAX_LENGTH:
        raise NotationError(
            f"This notation is {len(text):,} characters long; "
            f"shorten it to {meaning.MAX_LENGTH:,} or fewer."
        )
    return _parse(text)


@lru_cache(maxsize=512)
def _parse(text: str) -> Expression:
    return _Parser(text).expression()


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.plain = text.translate(_FOLD)
        self.at = 0
        self.nesting = 0
        self.dice = 0

    def expression(self) -> Expression:
        if not self.text.partition("#")[0].strip():
            raise NotationError("There is nothing to roll; write some dice, such as 2d6+1.")
        root = self.comparison()
        end, rest = self.at, self.next_word()
        if rest == len(self.text) or self.text[rest] == "#":
            comment = self.text[rest + 1 :].strip()
        elif rest > end:
            comment = read_comment(self.text, self.plain, rest)
        else:
            raise self.stray()
        return Expression(root, self.text[:end].strip(), comment)

    def comparison(self) -> Node:
        left = self.sum()
        if not (sign := self.operator(_COMPARISON)):
            return left
        chain = Chain(left, ((sign[0], self.sum(), sign[1]),))
        if again := self.operator(_COMPARISON):
            raise NotationError(
                f"The comparison at character {again[1]} follows another; "
                "put one of them in parentheses."
            )
        return chain

    def sum(self) -> Node:
        first, links = self.product(), []
        while sign := self.operator(_SUM):
            links.append((sign[0], self.product(), sign[1]))
        return Chain(first, tuple(links)) if links else first

    def product(self) -> Node:
        first, links = self.signed(), []
        while sign := self.operator(_PRODUCT):
            links.append((sign[0], self.signed(), sign[1]))
        return Chain(first, tuple(links)) if links else first

    def signed(self) -> Node:
        signs = ""
        while sign := self.operator(_SUM):
            signs += sign[0]
        start = self.at = self.next_word()
        node = self.term()
        end = self.at
        labels = self.labels()
        if isinstance(node, Dice | Group) and not _at_most_one(node):
            self.refuse_touching_comparison(self.text[start:end])
        if signs or labels:
            return Wrapped(signs, node, labels, negated=signs.count("-") % 2 == 1)
        return node

    def term(self) -> Node:
        start = self.at
        if self.peek() == "{":
            return self.group(self.members("}"), start)
        count: Node | None
        if self.peek() == "(":
            members = self.members(")")
            if len(members) > 1:
                return self.group(members, start)
            count = Wrapped("(", members[0], ")")
        else:
            count = self.amount()
        if self.peek() == "d" and self.plain[self.at + 1 : self.at + 2] not in ("h", "l"):
            return self.dice_term(count or Number(1), start)
        if count is None:
            raise self.expected("a number or dice", "something like 3 or 2d6")
        return count

    def dice_term(self, count: Node, start: int) -> Dice:
        count_text = self.plain[start : self.at]
        self.at += 1
        size_start, fudge = self.at, self.peek() == "f"
        sides: Node | None
        if self.peek() in ("f", "%"):
            self.at += 1
            sides = Number(3 if fudge else 100)
        elif (sides := self.amount()) is None:
            raise self.expected("the die's size", "something like d6, d% or dF")
        spelling = count_text, "F" if fudge else self.plain[size_start : self.at]
        modifiers = self.modifiers(start)
        dice = Dice(count, sides, fudge, modifiers, spelling, self.where(start))
        _check_constants(dice)
        self.dice += count.value if isinstance(count, Number) else 0
        if self.dice > meaning.MAX_DICE:
            raise meaning.too_many_dice(dice.where)
        return dice

    def group(self, members: list[Node], start: int) -> Group:
        modifiers = self.modifiers(start)
        where = self.where(start)
        if any(m.kind not in (*KEEPS, "cs") or m.amount is None for m in modifiers):
            raise NotationError(
                f"{where} is a group, which has totals but no faces; "
                "keep, drop or count with a target, as in kh1, dl1 or cs>=5."
            )
        if modifiers and len(members) == 1 and not _at_most_one(members[0]):
            raise NotationError(
                f"{where} could act on each die or on their total; "
                "write 4d6kh3 for dice, or {2d6,2d8}kh1 for totals."
            )
        return Group(tuple(members), modifiers, where)

    def members(self, closer: str) -> list[Node]:
        opened = self.at
        self.nesting += 1
        if self.nesting > meaning.MAX_NESTING:
            raise NotationError(
                f"The bracket at character {opened + 1} is nested too deeply; "
                f"use {meaning.MAX_NESTING} levels at most."
            )
        members: list[Node] = []
        while not members or self.peek() == ",":
            self.at += 1
            members.append(self.comparison())
            self.at = self.next_word()
        if self.peek() != closer:
            raise self.expected(
                f"{quote(closer)} to close character {opened + 1}", "it, or an operator such as +"
            )
        self.at += 1
        self.nesting -= 1
        return members

    def amount(self) -> Node | None:
        if digits := self.take(_DIGITS):
            return Number(int(digits))
        if self.peek() != "(":
            return None
        start = self.at
        members = self.members(")")
        if len(members) > 1:
            raise NotationError(f"{self.where(start)} is a list; give one number, such as (1+2).")
        return Wrapped("(", members[0], ")")

    def modifiers(self, term_start: int) -> tuple[Modifier, ...]:
        modifiers: list[Modifier] = []
        while name := self.take(_MODIFIER):
            start = self.at - len(name)
            if self.peek().isalpha() and not _MODIFIER.match(self.plain, self.at):
                self.at = start
                raise self.stray()
            if modifiers and modifiers[-1].kind == "cs":
                raise NotationError(
                    f"{self.where(start)} comes after the dice are counted; "
                    "put cs last, as in 8d10!cs>=8."
                )
            modifiers.append(self.modifier(name, start, self.text[term_start:start]))
        return tuple(modifiers)

    def modifier(self, name: str, start: int, before: str) -> Modifier:
        kind = _SYNONYMS.get(name, name)
        if name == "k" and _TARGET.match(self.plain, self.at):
            raise NotationError(
                f"{self.where(start)} cannot keep by value; "
                "write kh3 to keep the highest three, or cs>3 to count dice above 3."
            )
        sign = "" if kind in KEEPS or kind in CLAMPS else self.take(_TARGET)
        required = bool(sign) or kind in CLAMPS or kind in REROLLS
        amount_start = self.at
        negated = required and self.peek() == "-"
        self.at += negated
        amount = self.amount()
        target = self.text[amount_start : self.at]
        if kind == "r":
            target = sign + target if amount else "1"
            raise NotationError(
                f"{self.where(start)} rerolls once in Foundry but until clear in Roll20; write "
                f"{quote(f'ro{target}')} for once or {quote(f'rr{target}')} for until clear."
            )
        if amount is None and required:
            raise self.expected(f"a number after {name}{sign}", f"something like {name}{sign}2")
        if name == "!" and sign == "=":
            raise NotationError(
                f"{self.where(start)} could explode or compare; write "
                f"{quote(f'{before}!{target}')} to explode or "
                f"{quote(f'{before} != {target}')} to compare."
            )
        if amount is None:
            return Modifier(kind, ">=", Number(1) if kind in KEEPS else None, name)
        if negated:
            amount = Wrapped("-", amount, "", negated=True)
        comparison = _SYNONYMS.get(sign, sign) or "="
        return Modifier(kind, comparison, amount, self.plain[start : self.at])

    def labels(self) -> str:
        labels = ""
        while self.plain.startswith("[", opened := self.next_word()):
            self.at = self.plain.find("]", opened) + 1
            if not self.at:
                raise NotationError(
                    f"The label at character {opened + 1} is never closed; end it with ]."
                )
            labels += self.text[opened : self.at]
        return labels

    def refuse_touching_comparison(self, dice: str) -> None:
        start = self.at
        if sign := self.take(_COMPARISON):
            self.at = self.next_word()
            target = self.take(_DIGITS) or "5"
            raise NotationError(
                f"{quote(sign)} at character {start + 1} could count dice or compare their total; "
                f"write {quote(f'{dice}cs{sign}{target}')} to count or "
                f"{quote(f'{dice} {sign} {target}')} to compare."
            )

    def peek(self) -> str:
        return self.plain[self.at : self.at + 1]

    def take(self, pattern: re.Pattern[str]) -> str:
        if match := pattern.match(self.plain, self.at):
            self.at = match.end()
            return match[0]
        return ""

    def next_word(self) -> int:
        return len(self.plain) - len(self.plain[self.at :].lstrip())

    def operator(self, pattern: re.Pattern[str]) -> tuple[str, int] | None:
        """An operator and its column. Spaces are passed over only if one follows them."""
        if self.at < len(self.plain) and (match := pattern.match(self.plain, self.next_word())):
            self.at = match.end()
            return _SYNONYMS.get(match[0], match[0]), match.start() + 1
        return None

    def where(self, start: int) -> str:
        return f"{quote(self.text[start : self.at])} at character {start + 1}"

    def expected(self, what: str, example: str) -> NotationError:
        rest = self.text[self.at :]
        found = f"not {quote(rest)}" if rest.strip() else "where the notation ends"
        if rest[:1].isnumeric() and not rest[0].isascii():
            example = "the digits 0 to 9"
        return NotationError(
            f"Expected {what} at character {self.at + 1}, {found}; write {example}."
        )

    def stray(self) -> NotationError:
        first = self.peek()
        if first in ")}]":
            problem = "closes nothing; leave it out, or open a bracket before it"
        elif first in ".,":
            problem = "does not fit there; use whole numbers, and braces for a group: {1d6,1d8}"
        elif first in "({":
            problem = "has no operator before it; join it on with + or *"
        elif first.isnumeric():
            problem = "does not fit there; use the digits 0 to 9, with an operator between terms"
        elif re.match(rf"(?:{_MODIFIER.pattern})(?![a-z])", self.plain[self.at :]):
            problem = "is not attached to dice; put it straight after them, as in 4d6kh3[fire]"
        else:
            problem = (
                "is not notation; use a modifier such as kh1, ro1, ! or cs>=5, "
                "or put a space or # before a comment"
            )
        word = quote(self.text[self.at :].split()[0])
        return NotationError(f"{word} at character {self.at + 1} {problem}.")


def _at_most_one(node: Node) -> bool:
    """Whether this leaves a single value, so that "each die" and "the total" are the same."""
    if isinstance(node, Dice):
        one = isinstance(node.count, Number) and node.count.value <= 1
    elif isinstance(node, Group):
        one = len(node.members) == 1 and _at_most_one(node.members[0])
    else:
        return isinstance(node, Number)
    for modifier in node.modifiers:
        if modifier.kind in ADDS_DICE:
            one = False
        elif modifier.kind in ("kh", "kl") and isinstance(modifier.amount, Number):
            one = one or modifier.amount.value <= 1
        elif modifier.kind == "cs":
            one = True
    return one


def _check_constants(dice: Dice) -> None:
    """Refuse before any die is rolled whatever is wrong however the dice fall."""
    count = dice.count.value if isinstance(dice.count, Number) else None
    sides = dice.sides.value if isinstance(dice.sides, Number) else None
    meaning.check_dice(count or 0, 1 if sides is None else sides, dice.where)
    if sides is None:
        return
    low, high = meaning.ends(sides, dice.fudge)
    for modifier in dice.modifiers:
        amount = modifier.amount or Number(high)
        if not isinstance(amount, Number):
            continue
        target, name = amount.value, modifier.spelling.rstrip("0123456789")
        meaning.check_ends(modifier.kind, modifier.comparison, target, low, high, dice.where)
        if name == "x" and target > high:
            raise NotationError(
                f"{dice.where} explodes on a face that the die lacks; "
                "write * to multiply, or x and one of its faces to explode."
            )
        if name == "d" and count is not None and target >= count:
            raise NotationError(
                f"{dice.where} would drop every die; "
                "write 4d6dl1 to drop the lowest, or (1d4)d6 to roll for the count."
            )
