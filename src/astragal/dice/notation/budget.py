"""A ration of work for one question about odds.

Work is estimated from sizes and paid for before it is done, so a question is answered or refused
alike on every machine. The whole ration lasts a second or two on a modest one.
"""

from typing import TypeVar

from astragal.dice.weights import Dist
from astragal.errors import TooCostly, quote

T = TypeVar("T")

WORK = 2_500_000_000
MAX_BYTES = 64_000_000
# Python will not print a number of more than 4,300 digits, which is 14,284 bits.
MAX_BITS = 14_000
# Python hashes integers modulo 2**61 - 1, so larger results can all collide in a dict.
_SAFE_KEY = 2**60


class Budget:
    def __init__(self, notation: str) -> None:
        self.notation = notation
        self.explodes = False
        self._left = WORK
        self._room = MAX_BYTES
        self._huge_keys = False

    def spend(self, work: int) -> None:
        self._left -= work
        if self._left < 0:
            raise self.refusal()

    def fill(self, entries: int, each: int) -> None:
        """Pay for so many writes to a dict."""
        if self._huge_keys:
            each += 3_000 + 40 * entries
        self.spend(4_000 + entries * each)

    def expect_results(self, magnitude: int) -> None:
        self._huge_keys |= magnitude >= _SAFE_KEY

    def expect_weights(self, bits: int) -> None:
        if bits > MAX_BITS:
            raise self.refusal()

    def expect_entries(self, entries: int, bits: int) -> None:
        """Check that there is memory for a table whose entries take so many bits each."""
        if _bytes(entries, bits) > self._room:
            raise self.refusal()

    def hold(self, dist: Dist[T]) -> Dist[T]:
        """Count a partial answer against the memory, as it waits for the others."""
        self._room -= _bytes(len(dist.weights), dist.total.bit_length())
        if self._room < 0:
            raise self.refusal()
        return dist

    def present(self, dist: Dist[int]) -> None:
        """Pay for what the caller does next: reducing each fraction and printing it."""
        digits = words(dist.total.bit_length())
        self.fill(len(dist.weights), 6_000 + 300 * digits + 6 * digits**2)

    def refusal(self) -> TooCostly:
        lower = ", or ask for a lower depth" if self.explodes else ""
        return TooCostly(
            f"Exact odds of {quote(self.notation)} would take too long; "
            f"estimate them by simulation, rolling it many times{lower}."
        )


def _bytes(entries: int, bits: int) -> int:
    return entries * (100 + bits // 7)


def words(bits: int) -> int:
    """How many of CPython's 30-bit digits a number takes."""
    return bits // 30 + 1


def product_cost(bits: int, other_bits: int) -> int:
    """The work of one multiplication and of keeping its result."""
    short, long = words(bits), words(other_bits)
    if short > long:
        short, long = long, short
    pieces = parts = 1
    size = short
    # Above 70 digits, Karatsuba's method makes three products of half the size.
    while size > 70:
        size = (size + 1) // 2
        pieces *= 3
        parts *= 2
    return 2 * long * size * pieces // parts + 10 * (short + long)
