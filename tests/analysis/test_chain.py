from fractions import Fraction
from random import Random

import pytest

from astragal.analysis.chain import ends_of
from astragal.errors import TooCostly


def test_the_gamblers_ruin():
    """From 3 of 10, winning 1 in 3, they reach 10 with chance (2³ − 1) / (2¹⁰ − 1)."""
    chain = [{4: 1}, {}, *({n - 1: 2, n + 1: 1} for n in range(2, 11)), {}]
    assert ends_of(chain, 10**6).fractions() == {11: Fraction(7, 1023), 1: Fraction(1016, 1023)}


def test_a_loop_with_no_way_out_counts_as_one_end():
    ends = ends_of([{1: 1, 3: 3}, {2: 1}, {1: 1, 2: 5}, {}], 10**6).fractions()
    assert ends.pop(3) == Fraction(3, 4)
    assert ends in ({1: Fraction(1, 4)}, {2: Fraction(1, 4)})


@pytest.mark.parametrize("seed", range(20))
def test_random_chains_agree_with_taking_many_steps(seed):
    random = Random(seed)
    chain = [
        {random.randrange(n + 1, 15): 3}
        | {random.randrange(15): random.randint(1, 4) for _ in range(3)}
        for n in range(12)
    ] + [{}, {}, {}]
    now = [1.0] + [0.0] * 14
    for _ in range(600):
        before, now = now, [0.0] * 12 + now[12:]
        for chance, edges in zip(before, chain, strict=True):
            for to, weight in edges.items():
                now[to] += chance * weight / sum(edges.values())
    ends = ends_of(chain, 10**6).fractions()
    assert sum(ends.values()) == 1
    assert [ends.get(end, 0) for end in (12, 13, 14)] == pytest.approx(now[12:], abs=1e-9)


def test_a_tangle_is_refused():
    with pytest.raises(TooCostly):
        ends_of([dict.fromkeys(range(41), 1)] * 40 + [{}], 1000)
