"""A simulated run of moves: tied to the table by the same dice, and to sums worked out here."""

from collections import Counter
from fractions import Fraction
from itertools import accumulate, product
from math import sqrt

import pytest

from astragal.analysis.fights import Fight, play_batch
from astragal.analysis.simulation import simulate, solve
from astragal.games.moons import GAME
from astragal.games.moons.boxes import BOXES, Pick
from astragal.games.moons.moon import MOONS
from astragal.games.moons.sheet import Changed, Npc
from astragal.games.moons.tactics import MoonsTactics
from tests.games.moons.tables import COSTLY, MISS, STRONG, pack, troubled
from tests.games.playing import GM
from tests.games.simulating import Scripted

READY = [r for r in GAME.ready.records if r.id not in {b.id for b in GAME.blank_table}]


def run_of(*records, **choices):
    party = tuple(who.id for who in records if isinstance(who, Changed))
    tactics = MoonsTactics(**{"party": party, "ride": "never", "rise": "never"} | choices)
    return Fight("moons", "scene", (*GAME.blank_table, *records), tactics)


def ada(**sheet):
    return Changed(id="ada", **sheet)


class Watched(Scripted):
    """Keeps Ada as she is after each move."""

    def __init__(self, run):
        super().__init__(run)
        self.after = []

    def run_step(self, rule, args):
        result = super().run_step(rule, args)
        if rule.__name__ == "_move":
            self.after.append(self["ada"])
        return result


def moved(me, *faces, **choices):
    return Watched(run_of(me, moves=1, **choices)).begin(*faces).after[0]


@pytest.mark.parametrize(("tide", "again"), [(0, 1), (0, 6), (3, 1), (3, 6)])
def test_a_move_leaves_what_the_same_dice_leave_at_the_table(tide, again):
    table = pack(tide=tide, keen=1)
    table.act("ada", "act_under_pressure", stat="keen", dice=[1, 3])
    table.answer("ada", "reroll_1", dice=[again])
    if again == 1:
        table.act(GM, "world_move", who="ada", cost="tide")
    simulated = moved(ada(tide=tide, keen=1), 1, 3, again, ride="miss", rise="miss")
    assert (simulated.tide, simulated.red) == (table["ada"].tide, table["ada"].red)
    assert simulated.tide == tide + 1 + (again == 1)


def red_by_move(tide, modifier, moves):
    """The chance by each move, riding the lower die of any miss that it could save, with 1 Tide
    for one in three of the misses that stand."""
    marks = Counter()
    for one, other, again, world in product(range(1, 7), range(1, 7), range(1, 7), range(3)):
        rides = one + other + modifier < 7 <= max(one, other) + 6 + modifier
        total = (max(one, other) + again if rides else one + other) + modifier
        marks[rides + (total < 7 and world == 0)] += Fraction(1, 648)
    tides, found = {tide: Fraction(1)}, []
    for _ in range(moves):
        after = Counter()
        for (now, chance), (more, share) in product(tides.items(), marks.items()):
            after[min(5, now + more)] += chance * share
        tides = after
        found.append(tides[5])
    return found


def test_each_chance_and_how_soon_are_exactly_as_the_sums_say():
    party = ada(tide=3, sly=1), Changed(id="bo", tide=2, sly=-1)
    report = solve(run_of(*party, moves=6, stat="sly", ride="miss", rise="some"))
    hers, his = red_by_move(3, +1, 6), red_by_move(2, -1, 6)
    anyone = [1 - (1 - one) * (1 - other) for one, other in zip(hers, his, strict=True)]
    assert (report.falls("ada").value, report.falls("bo").value) == (hers[-1], his[-1])
    assert report.outcomes["red"].value == anyone[-1]
    by_move = accumulate(report.lengths[move] for move in range(1, 7))
    assert list(by_move) == pytest.approx(anyone)


def test_three_of_the_ready_pack_are_solved_exactly_and_a_sample_agrees():
    run = run_of(*READY, party=("cinder", "wren", "tarn"), ride="miss", rise="some")
    exact, sampled = simulate(run), simulate(run, 2000, exact=False)
    assert not exact.sampled
    for ids in (("cinder",), ("wren",), run.tactics.party):
        chance = exact.falls(*ids).value
        assert abs(sampled.falls(*ids).value - chance) < 4 * sqrt(chance * (1 - chance) / 2000)
    assert abs(sampled.mean_length[0] - exact.mean_length[0]) < 2 * sampled.mean_length[1]


@pytest.mark.parametrize(
    ("ride", "tide", "faces", "rides"),
    [
        ("never", 0, MISS, False),
        ("careful", 3, MISS, True),
        ("careful", 4, MISS, False),
        ("careful", 0, COSTLY, False),
        ("miss", 4, MISS, True),
        ("miss", 0, COSTLY, False),
        ("always", 0, COSTLY, True),
        ("always", 0, STRONG, False),
    ],
)
def test_when_they_ride(ride, tide, faces, rides):
    me = moved(ada(tide=tide), *faces, *[6] * rides, ride=ride)
    assert (me.tide, me.red) == (tide + rides, tide + rides == 5)


@pytest.mark.parametrize(
    ("rise", "faces", "tide"),
    [
        ("never", MISS, 0),
        ("some", [*MISS, 1], 1),
        ("some", [*MISS, 2], 0),
        ("some", COSTLY, 0),
        ("miss", MISS, 1),
        ("miss", COSTLY, 0),
        ("always", COSTLY, 1),
        ("always", STRONG, 0),
    ],
)
def test_when_the_world_marks_tide(rise, faces, tide):
    assert moved(ada(), *faces, rise=rise).tide == tide


def test_the_best_stat_counts_the_form():
    me = ada(form="skin", fierce=2, wired=1)
    assert moved(me, 2, 3, rise="miss").tide == 0
    assert moved(me, 2, 3, rise="miss", stat="fierce").tide == 1


def test_burn_hotter_rerolls_both_low_dice_but_keeps_a_high_one():
    me = ada(abilities=("burn_hotter",))
    assert moved(me, 1, 2, 3, 4, ride="miss", rise="miss").tide == 1
    assert moved(me, 1, 5, 2, ride="miss", rise="miss").tide == 1


@pytest.mark.parametrize(("harm", "after"), [(1, (2, 4, False)), (2, (2, 5, True))])
def test_still_standing_stops_short_of_broken(harm, after):
    me = moved(ada(abilities=("still_standing",), tide=4, harm=harm), *MISS, rise="miss")
    assert (me.harm, me.tide, me.red) == after


def test_a_bear_has_a_sixth_box_and_a_dragon_one_free_ride():
    assert not moved(ada(abilities=("bear",), tide=4), *MISS, rise="miss").red
    dragon = ada(abilities=("dragon",), effects=troubled("hoard"))
    run = Watched(run_of(dragon, moves=2, ride="miss")).begin(*MISS, 6, *MISS, 6)
    assert [me.tide for me in run.after] == [0, 1]


def test_a_run_lasts_until_the_first_red_and_counts_the_later_ones():
    run = Scripted(run_of(ada(tide=2), Changed(id="bo", tide=4), moves=4, rise="miss"))
    run.begin(*STRONG, *MISS * 3, *STRONG, *MISS)
    assert [run.round().verdict for _ in range(2)] == [None, "red"]
    assert run.fallen == ("Red", "Red")


def test_a_rewritten_move_counts():
    cost = Pick(id="rage", name="It gets to you", effect="tide")
    box = BOXES["act_under_pressure"].having(options=(cost,), costly_hit_picks=1)
    assert Watched(run_of(ada(), box, moves=1)).begin(*COSTLY).after[0].tide == 1


@pytest.mark.parametrize(
    ("me", "word"),
    [
        (ada(red=True), "Red already"),
        (ada(status="dead"), "Dead"),
        (ada(harm=4), "Dying"),
        (Npc(id="ada"), "Does not roll"),
    ],
)
def test_those_who_cannot_go_red_sit_it_out(me, word):
    assert solve(run_of(me, party=("ada",))).outcomes["calm"].value == 1
    both = run_of(me, Changed(id="bo"), party=("ada", "bo"), moves=3)
    assert play_batch(both, 1, 0, 1) == {(("calm", (word, "")), 3): 1}


def test_every_moon_can_go_red_beside_the_ready_pack():
    others = [Changed(id=moon, moon=moon, abilities=("hand_on_the_leash",)) for moon in MOONS]
    long = run_of(*READY, *others, moves=50, stat="sly", ride="always", rise="always")
    assert {word for ending, _ in play_batch(long, 1, 0, 3) for word in ending.fallen} == {"Red"}


def test_what_is_stated_follows_the_choices():
    said = " ".join(MoonsTactics(moves=1, stat="keen", ride="never", rise="miss").stated())
    for words in ("1 move,", "with Keen", "No one Rides", "1 Tide on every miss,"):
        assert words in said
