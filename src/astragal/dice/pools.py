"""Pools of dice. A rule sees how many fell in each class; ten dice have few such tallies."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations_with_replacement, product
from math import comb, factorial
from operator import add, sub
from typing import TYPE_CHECKING, Any

from astragal.dice.weights import Dist
from astragal.errors import TooCostly

MOST_RESULTS = 200_000
_TAKEN = frozenset({"die", "counts", "size", "plain", "faces", "picks"})


class Die:
    """A kind of die: `Die(10, failure=5, success=4, ten=1)` classes its faces, lowest first.

    `first` is its lowest face, `look` a name for the page to style, and `lit` the classes
    that count in the roller's favour. Dice are compared by identity, so make each kind once.
    """

    def __init__(
        self, sides: int, /, first: int = 1, look: str = "", lit: Iterable[str] = (), **classes: int
    ) -> None:
        self.sides, self.first, self.last = sides, first, first + sides - 1
        self.look, self.lit = look, frozenset(lit)
        self.classes = classes or {"": sides}
        self._class_of = [name for name, faces in self.classes.items() for _ in range(faces)]
        if len(self._class_of) != sides:
            raise ValueError(f"The classes of a d{sides} must cover {sides} faces: {classes}")
        if taken := _TAKEN & classes.keys():
            raise ValueError(f"A tally has its own {min(taken)}; give that class another name")
        self._tallies: dict[tuple[int, ...], Tally] = {}
        self.none = self.tally((0,) * len(self.classes))

    def __repr__(self) -> str:
        return f"d{self.sides}"

    def class_of(self, face: int) -> str:
        return self._class_of[face - self.first]

    def tally(self, counts: tuple[int, ...]) -> "Tally":
        return self._tallies.get(counts) or self._tallies.setdefault(counts, Tally(self, counts))

    def falls(self, count: int, worth: Sequence[int] = ()) -> list[tuple[Any, int]]:
        """Every way that so many dice can fall among the classes, with its weight: as a count for
        each class or, given what a die of each class is `worth`, as their total."""
        afford(comb(count + len(self.classes) - 1, count), count, self)
        *first, faces = self.classes.values()
        rows: list[tuple[Any, int, int]] = [(0 if worth else (), count, 1)]
        for at, sides in enumerate(first):
            rows = [
                (
                    so_far + (worth[at] * n if worth else (n,)),
                    left - n,
                    w * comb(left, n) * sides**n,
                )
                for so_far, left, w in rows
                for n in range(left + 1 if sides else 1)
            ]
        return [
            (so_far + (worth[-1] * n if worth else (n,)), w * faces**n)
            for so_far, n, w in rows
            if faces or not n
        ]

    def showing(self, faces: Iterable[int]) -> "Thrown":
        return Thrown(self, tuple(faces))


class Tally:
    """How many dice fell in each class, as attributes: `dice.success`. There is one object
    for each tally, so that hashing, which the solver does most, costs nothing."""

    def __init__(self, die: Die, counts: tuple[int, ...]) -> None:
        self.__dict__ = dict(zip(die.classes, counts))  # noqa: B905 (strict takes longer than this)
        self.die, self.counts, self.size, self.plain = die, counts, sum(counts), self

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> int: ...

    def __repr__(self) -> str:
        return f"Tally({dict(zip(self.die.classes, self.counts, strict=True))})"

    def __add__(self, other: "Tally") -> "Tally":
        return self.die.tally(tuple(map(add, self.counts, other.counts)))

    def __sub__(self, other: "Tally") -> "Tally":
        return self.die.tally(tuple(map(sub, self.counts, other.counts)))

    def picks(self, classes: tuple[str, ...], up_to: int) -> tuple["Tally", ...]:
        """Every different way to pick up to so many of these dice from those classes."""
        most = zip(self.die.classes, self.counts, strict=True)
        return _picks(self.die, tuple(min(n, up_to) * (c in classes) for c, n in most), up_to)


class Thrown(Tally):
    """A tally that remembers its faces, for people to see. Rules never read them."""

    def __init__(self, die: Die, faces: tuple[int, ...]) -> None:
        found = [die.class_of(face) for face in faces]
        self.__dict__ = vars(die.tally(tuple(map(found.count, die.classes)))).copy()
        self.faces = faces

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tally) and other.plain is self.plain

    def __hash__(self) -> int:
        return hash(self.plain)

    def __add__(self, other: Tally) -> Tally:
        if isinstance(other, Thrown):
            return Thrown(self.die, self.faces + other.faces)
        return super().__add__(other) if other.size else self

    def __radd__(self, other: Tally) -> Tally:
        return Tally.__add__(self, other) if other.size else self

    def __sub__(self, other: Tally) -> Tally:
        if not isinstance(other, Thrown):
            return super().__sub__(other) if other.size else self
        left = list(self.faces)
        for face in other.faces:
            left.remove(face)
        return Thrown(self.die, tuple(left))


@lru_cache(maxsize=4096)
def _picks(die: Die, most: tuple[int, ...], up_to: int) -> tuple[Tally, ...]:
    every = product(*(range(n + 1) for n in most))
    return tuple(die.tally(counts) for counts in every if sum(counts) <= up_to)


@lru_cache(maxsize=1024)
def tallies(die: Die, count: int) -> Dist[Tally]:
    """The exact distribution of the tally of so many dice."""
    return Dist(
        {die.tally(counts): weight for counts, weight in die.falls(count)}, die.sides**count
    )


@lru_cache(maxsize=1024)
def counts(die: Die, dice: int, of: str) -> Dist[int]:
    """The exact distribution of how many of so many dice fall in one class."""
    afford(dice, dice, die)
    hit = die.classes[of]
    miss = die.sides - hit
    total = die.sides**dice
    if not (hit and miss):
        return Dist({dice if hit else 0: total}, total)
    weights, weight = {}, miss**dice
    for n in range(dice + 1):
        weights[n] = weight
        weight = weight * (dice - n) * hit // ((n + 1) * miss)
    return Dist(weights, total)


@lru_cache(maxsize=64)
def throws(die: Die, count: int) -> Dist[tuple[int, ...]]:
    """The exact distribution of so many faces, lowest first."""
    afford(comb(count + die.sides - 1, count), count, die)
    orders = factorial(count)
    weights = {}
    for faces in combinations_with_replacement(range(die.first, die.last + 1), count):
        weight, last, run = orders, None, 0
        for face in faces:
            run = run + 1 if face == last else 1
            weight, last = weight // run, face
        weights[faces] = weight
    return Dist(weights, die.sides**count)


def afford(ways: int, count: object = "That many ", die: object = "dice") -> None:
    if ways > MOST_RESULTS:
        raise TooCostly(
            f"{count}{die} can fall too many ways for exact odds; use fewer dice or simulate it."
        )
