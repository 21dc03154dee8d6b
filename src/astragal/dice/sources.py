"""Where faces come from: chance, or a person reading real dice."""

import os
from collections.abc import Iterable
from random import Random
from typing import Protocol

from astragal.dice.pools import Die
from astragal.errors import Refusal, quote


class NeedsDice(Refusal):
    """Too few faces were given. If the next `count` dice are of one declared kind, it is `die`."""

    def __init__(self, message: str, low: int, high: int) -> None:
        super().__init__(message)
        self.low, self.high, self.count = low, high, 1
        self.die: Die | None = None

    @property
    def dice(self) -> str:
        """As in "2d10 (rage)"."""
        look = self.die.look if self.die and self.die.look != "danger" else ""
        return f"{self.count}d{self.high - self.low + 1}" + f" ({look})" * bool(look)


class Source(Protocol):
    def face(self, low: int, high: int) -> int:
        """The next face of a die numbered from `low` to `high`."""

    def finish(self) -> None:
        """Called when the roll is over."""


class RandomDice:
    def __init__(self, seed: int | None = None) -> None:
        self._random = Random(seed)

    def face(self, low: int, high: int) -> int:
        # What randrange does, without the checks that take most of its time.
        sides = high - low + 1
        if sides < 1:
            raise ValueError(f"No face lies from {low} to {high}")
        size = sides.bit_length()
        while (drawn := self._random.getrandbits(size)) >= sides:
            pass
        return low + drawn

    def finish(self) -> None:
        pass


# Seeding takes longer than rolling does, so rolls that need no seed of their own share this.
CHANCE = RandomDice()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=CHANCE._random.seed)


class GivenDice:
    """Faces in the order rolled. Too few, too many or an impossible one is refused."""

    def __init__(self, faces: Iterable[int]) -> None:
        self._faces = list(faces)
        self._used = 0
        for face in self._faces:
            if type(face) is not int:
                raise Refusal(f"{quote(face)} is not a face; give whole numbers, such as 6,5,1.")

    def face(self, low: int, high: int) -> int:
        if self._used == len(self._faces):
            raise NeedsDice(
                f"This roll needs more than the {_faces(self._used)} given; "
                f"add one for the next die, from {low} to {high}.",
                low,
                high,
            )
        face = self._faces[self._used]
        self._used += 1
        if not low <= face <= high:
            raise Refusal(f"Die {self._used} cannot show {face}; give it {low} to {high}.")
        return face

    def finish(self) -> None:
        if spare := len(self._faces) - self._used:
            raise Refusal(
                f"This roll takes {_faces(self._used)}, not {len(self._faces)}; "
                f"leave out the last {spare}."
            )


def read_faces(text: str) -> list[int]:
    """Faces as a person types them: "6,5,1" or "6 5 1"."""
    faces = []
    for word in text.replace(",", " ").replace("−", "-").split():
        try:
            faces.append(int(word))
        except ValueError:
            raise Refusal(
                f"{quote(word)} is not a face; give whole numbers, such as 6,5,1."
            ) from None
    return faces


def _faces(count: int) -> str:
    return f"{count} face{'' if count == 1 else 's'}"
