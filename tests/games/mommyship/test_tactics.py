"""Simulated fights: tied to the table by the same dice, and to sums worked out here."""

from collections import Counter
from fractions import Fraction
from math import sqrt

import pytest

from astragal.analysis.fights import Fight, play, play_batch
from astragal.analysis.sampler import Sampler, records_in, state_of
from astragal.analysis.simulation import simulate, solve
from astragal.games.mommyship import GAME, plans
from astragal.games.mommyship.catalog import ARMOR, WEAPONS
from astragal.games.mommyship.items import Weapon
from astragal.games.mommyship.ranges import Distance
from astragal.games.mommyship.sheet import Contractor, Crew, Fighter, Foe, MommyshipRulings
from astragal.games.mommyship.tactics import MommyshipTactics
from tests.games.mommyship.aboard import (
    CRITICAL_FAIL,
    CRITICAL_PASS,
    FAIL,
    PASS,
    aboard,
    ada,
    conditions,
    crew,
    effect,
    thing,
)
from tests.games.playing import GM
from tests.games.simulating import Scripted

CLAWS = Weapon(name="Claws", damage="2d10", wound="bleeding")
SPIT = Weapon(name="Spit", damage="1d10", reach="close", wound="organic")


def fight(*records, scene="scene", **choices):
    fighters = [who for who in records if isinstance(who, Fighter)]
    sides = {
        "party": tuple(who.id for who in fighters if not who.foe),
        "foes": tuple(who.id for who in fighters if who.foe),
    }
    table = {record.id: record for record in (*GAME.blank_table, *records)}
    return Fight("mommyship", scene, tuple(table.values()), MommyshipTactics(**sides | choices))


def scripted(*records, **choices):
    return Scripted(fight(*records, **choices))


def apart(band, one="ada", other="thing"):
    return Distance(id=f"range-scene-{one}-{other}", scene="scene", pair=(one, other), band=band)


def endings(a_fight, count):
    return Counter(ending for ending, _ in play_batch(a_fight, 1, 0, count).elements())


def sheet(who):
    """Less what names the action that caused it, and what the table has learned."""
    effects = [(e.kind, e.name, e.amount, e.uses, e.on, e.since, e.until) for e in who.effects]
    return who.having(effects=(), revealed=(), name=""), sorted(effects, key=str)


@pytest.mark.parametrize(
    ("me", "weapon", "mine", "theirs", "landing"),
    [
        (ada(wearing="Vest"), "Revolver", [PASS], [PASS], [7, 9, 10, 4]),
        (ada(), "Revolver", [CRITICAL_FAIL, 4, 3], [FAIL], []),
        (ada(stress=20), "Large Blade", [FAIL], [PASS], [10, 10, 8, 2]),
        (ada(skills=("Firearms",)), "Revolver", [49], [FAIL], [1]),
        (ada(skills=("Firearms",)), "Revolver", [50], [FAIL], []),
        (ada(), "Sniper Rifle", [CRITICAL_PASS], [FAIL], []),
        (ada("doomed"), "Sniper Rifle", [CRITICAL_PASS, 20], [FAIL], []),
        (ada(wearing="Battle Vaccsuit"), "SMG", [PASS, FAIL], [FAIL], []),
        (ada(), "Flamethrower", [PASS], [FAIL], [3, 4, FAIL, PASS]),
        (ada(cover=10), "Frag Grenade", [PASS], [FAIL], [1, 2, 3, FAIL]),
        (ada("coward"), "Laser Cutter", [PASS, PASS], [FAIL], [41]),
    ],
)
def test_a_round_leaves_what_the_same_dice_leave_at_the_table(me, weapon, mine, theirs, landing):
    me = me.having(weapons=(WEAPONS[weapon],))
    foe = thing(weapons=(CLAWS,), ap=3, maximum_wounds=5)
    table = aboard(me, foe)
    table.act(GM, "start_fight", who=["ada", "thing"])
    skill = {"skill": "Firearms"} if me.skills else {}
    table.act("ada", "attack", weapon=weapon, target="thing", dice=mine, **skill)
    table.act("thing", "attack", weapon="Claws", target="ada", dice=theirs)
    table.act(GM, "end_round", dice=landing)

    simulated = scripted(me, foe).round(*mine, *theirs, *landing)

    assert sheet(simulated["ada"]) != sheet(me)
    for id in ("ada", "thing"):
        assert sheet(simulated[id]) == sheet(table[id])


def test_a_duel_is_won_as_often_as_its_sums_say():
    """Any hit fells either, and both roll at once. A d10 under 5 hits 4 times in 10."""
    hand = Contractor(id="hand", combat=5, loyalty=1, maximum_wounds=1, weapons=(CLAWS,))
    foe = Foe(id="thing", combat=30, health=1, maximum_wounds=1, weapons=(CLAWS,))
    mine, theirs = Fraction(4, 10), Fraction(30, 100)
    ends = 1 - (1 - mine) * (1 - theirs)
    outcomes = {
        "party": mine * (1 - theirs),
        "all_fall": mine * theirs,
        "foes": theirs * (1 - mine),
    }
    tenths = {"Dead": 5, "Dying": 2, "Comatose": 2, "Unconscious": 1}
    exact, sampled = solve(fight(hand, foe)), simulate(fight(hand, foe), 2000, exact=False)
    for report, deviations in ((exact, 0), (sampled, 4)):
        found = [(report.outcomes[key], chance / ends) for key, chance in outcomes.items()]
        found += [(report.fates("hand")[k], theirs / ends * n / 10) for k, n in tenths.items()]
        for got, chance in found:
            assert abs(got.value - chance) <= deviations * sqrt(chance * (1 - chance) / 2000)


def test_a_round_of_misses_leaves_the_same_state():
    hand = Contractor(id="hand", weapons=(CLAWS,))
    run = scripted(hand, thing(weapons=(CLAWS,)))
    assert dict(run.round(9, FAIL).state) == run.round(9, FAIL).state


@pytest.mark.parametrize(("until", "now"), [(1800, 10), (1801, 0)])
def test_the_clock_moves_only_while_something_is_due_within_half_an_hour(until, now):
    run = scripted(ada(effect("haunted", until=until)), thing())
    assert run.round(FAIL)["clock"].now == now


def test_strict_order_lands_a_hit_before_the_foe_can_answer():
    me, foe = ada(weapon="Revolver"), thing(health=1, maximum_wounds=1, weapons=(SPIT,))
    assert scripted(me, foe).round(PASS, PASS, 5, 6)["ada"].health == 9
    assert scripted(me, foe, strict=True).round(PASS, PASS, 5)["ada"].health == 15
    assert scripted(me, foe, strict=True).round(FAIL, PASS, 6, PASS, 5)["ada"].health == 9


def test_surprise_costs_the_first_round_alone():
    run = scripted(ada(weapon="Revolver"), thing(), surprise=True).round(FAIL)
    assert (run["ada"].stress, run["ada"].weapons[0].shots) == (6, 6)
    assert run.round(PASS, 1)["thing"].health == 196


@pytest.mark.parametrize(("aim", "health"), [("spread", (196, 195)), ("focus", (191, 200))])
def test_they_pair_off_or_gang_up(aim, health):
    party = ada(weapon="Revolver"), crew("bo", weapon="Revolver")
    run = scripted(*party, thing(), thing(id="other"), aim=aim).round(PASS, PASS, 1, 2)
    assert (run["thing"].health, run["other"].health) == health


def test_an_empty_gun_is_reloaded_and_then_given_up_for_fists():
    gun = WEAPONS["SMG"].having(magazine=1, shots=0, reloads=1)
    run = scripted(ada(weapons=(gun,)), thing())
    assert run.round()["ada"].weapons[0].shots == 1
    assert run.round(PASS, 5, 5)["thing"].health == 190
    assert run.round(PASS)["thing"].health == 187


def test_someone_out_of_range_runs_a_band_a_round():
    run = scripted(
        ada(weapon="Revolver"), thing(), apart("extreme"), MommyshipRulings(commit_on_screen=True)
    )
    assert [run.round()[apart("").id].band for _ in range(2)] == ["long", "close"]
    assert run.round(PASS, 1)["thing"].health == 196


def test_no_grenade_is_thrown_at_a_friends_elbow():
    me = ada(weapons=(WEAPONS["Revolver"], WEAPONS["Frag Grenade"]))
    bo = crew("bo", "unconscious")
    assert scripted(me, bo, thing()).round(PASS, 9, 9, 9)["thing"].health == 173
    assert scripted(me, bo, thing(), apart("adjacent", "bo")).round(PASS, 9)["thing"].health == 188


def test_a_fire_is_put_out_in_place_of_an_attack():
    run = scripted(ada(effect("burning", on="2d10", source="fleeting")), thing()).round()
    assert (conditions(run["ada"]), run["ada"].health) == ([], 15)


def test_a_human_is_reliable_once():
    run = scripted(ada(abilities=("reliable",)), thing()).round(FAIL).round(FAIL)
    assert (run["thing"].health, run["ada"].stress) == (197, 6)


def test_a_coward_who_fails_the_save_has_fled():
    run = scripted(ada("coward"), thing()).round(FAIL)
    assert (run.fallen, run.verdict) == (("Fled", ""), "foes")


def test_bleeding_ticks_and_a_lethal_injury_runs_out():
    me = ada(effect("bleeding", amount=2), effect("lethal", until=20))
    run = scripted(me, thing())
    assert run.round(FAIL)["ada"].health == 13
    assert run.round(FAIL, 7).fallen == ("Dead", "")


def test_a_drugged_foe_is_left_alone_until_it_wakes():
    sleeper = thing(effects=(effect("unconscious", until=10),))
    run = scripted(ada(), sleeper, thing(id="other")).round(PASS).round(PASS)
    assert (run["thing"].health, run["other"].health) == (197, 197)


def test_a_fight_goes_on_from_the_middle_of_its_round():
    table = aboard(ada(weapon="Revolver"), crew("bo", weapon="Revolver"), thing())
    table.act(GM, "start_fight", who=["ada", "bo", "thing"])
    table.act("ada", "attack", weapon="Revolver", target="thing", dice=[PASS])
    run = scripted(*table.records.values()).begin(PASS, 1, 2)
    assert run["thing"].health == 191
    assert [run[id].weapons[0].shots for id in ("ada", "bo")] == [5, 5]


def test_bystanders_are_left_out_and_the_hidden_brought_in():
    me, foe = ada("doomed", status="waiting"), thing(hidden=True, weapons=(SPIT,))
    run = scripted(me, crew("bo"), foe, party=("ada",)).round(CRITICAL_FAIL, 3, PASS, 4)
    assert (run["ada"].stress, run["ada"].health, run["bo"].stress) == (7, 11, 5)


def test_a_house_rule_counts():
    me, foe = ada(weapon="Nail Gun"), thing()
    assert scripted(me, foe).round(PASS, 9)["thing"].health == 193
    assert (
        scripted(me, foe, MommyshipRulings(d5_rounds_up=True)).round(PASS, 9)["thing"].health == 192
    )


@pytest.mark.parametrize(
    ("me", "word"),
    [(ada(status="dead"), "Dead"), (ada("coma"), "Comatose")],
)
def test_a_side_that_is_down_already_has_lost(me, word):
    assert play_batch(fight(me, thing()), 1, 0, 1) == {(("foes", (word, "")), 0): 1}


def test_no_one_wins_where_no_one_can_do_harm():
    assert endings(fight(Contractor(id="hand"), Foe(id="thing")), 1) == {("undecided", ("", "")): 1}


def test_a_blank_sheet_beats_an_unarmed_foe_or_cracks():
    found = endings(fight(Crew(id="ada"), Foe(id="thing")), 40)
    assert {ending.fallen[0] for ending in found} <= {"", "Retired", "Fled", "Inert", "Dead"}
    assert found["party", ("", "Dead")] > 20


def brawl(strict=False):
    suits, ready = list(ARMOR.values()), GAME.ready.characters
    armed = [
        ready[n % len(ready)].having(id=f"p{n}", weapons=(weapon,), cover=5 * (n % 3))
        for n, weapon in enumerate(WEAPONS.values())
    ]
    armed = [
        who if who.foe else who.having(armor=(suits[n % len(suits)].having(worn=True),), stress=18)
        for n, who in enumerate(armed)
    ]
    hand = Contractor(id="hand", weapons=(WEAPONS["Frag Grenade"],))
    giant = thing(build="huge", maximum_wounds=3, weapons=(WEAPONS["Flamethrower"], CLAWS))
    return fight(*armed, hand, giant, apart("extreme", "p0"), strict=strict, surprise=True)


def duel_of_the_afflicted():
    effects = [effect(kind) for kind in sorted(plans._NO_BEARING)]
    me = ada("coward", *effects, weapon="Revolver", stress=19)
    return fight(me, crew("bo", "deflated"), thing(weapons=(CLAWS,)))


def played(a_fight, count):
    sampler = Sampler(GAME, "scene", a_fight.tactics)
    for seed in range(count):
        sampler.state = state_of(a_fight.table)
        sampler.random.seed(seed)
        yield play(sampler, a_fight.tactics), records_in(sampler.state)


@pytest.mark.parametrize("strict", [False, True])
def test_every_weapon_in_a_brawl_keeps_each_sheet_legal(strict):
    for (ending, _), records in played(brawl(strict), 4):
        assert ending.outcome != "undecided"
        assert "Down" not in ending.fallen
        for record in records.values():
            record.check()


@pytest.mark.parametrize("a_fight", [duel_of_the_afflicted, brawl])
def test_what_an_outline_leaves_out_has_no_bearing_on_a_fight(a_fight, monkeypatch):
    outlined = list(played(a_fight(), 30))
    monkeypatch.setattr(plans, "_in_outline", lambda whole: whole)
    assert list(played(a_fight(), 30)) == outlined


def test_the_cup_of_someone_who_was_down_already_is_lifted():
    lost = fight(ada("under_the_cup"), thing())
    ends = {(end.outcome, end.fallen[1], rounds) for end, rounds in play_batch(lost, 1, 0, 20)}
    assert ends == {("foes", "", 0)}
    report = solve(lost)
    tenths = {"Dead": 5, "Dying": 2, "Comatose": 2, "Unconscious": 1}
    assert {fate: got.value for fate, got in report.fates("ada").items()} == {
        fate: Fraction(n, 10) for fate, n in tenths.items()
    }


def test_what_is_stated_follows_the_choices():
    assert MommyshipTactics().stated()[0].startswith("Everyone acts at once.")
    assert (
        MommyshipTactics(strict=True, surprise=True)
        .stated()[0]
        .startswith("Speed Checks set a strict order, after a Fear Save for surprise.")
    )
