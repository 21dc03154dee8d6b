from collections import Counter
from itertools import product
from math import sqrt

import pytest

from astragal.analysis.exact_fights import Chain
from astragal.analysis.fights import Fight, _make, play, play_batch
from astragal.analysis.sampler import Sampler, state_of
from astragal.games.below import GAME
from astragal.games.below.attacks import attack
from astragal.games.below.care import stanch
from astragal.games.below.fights import bracket, end_round, pass_turn, start_fight
from astragal.games.below.items import Armor, Gift, Scar, Weapon
from astragal.games.below.maneuvers import stand_up
from astragal.games.below.powers import creature_attack, gift_attack
from astragal.games.below.sheet import BelowRulings, Creature, Fighter, Person
from astragal.games.below.tactics import KI, BelowTactics
from astragal.games.below.turns import NORMAL, SLOW, is_empowered, open_turn
from astragal.rules import this_round
from tests.games.below.carriage import (
    CATASTROPHE,
    CRITICAL,
    HIT,
    MISS,
    ada,
    bo,
    conditions,
    fight,
    ghoul,
    person,
    seated,
    shoot,
)
from tests.games.playing import GM

ADA_FIRST, GHOUL_FIRST = [9, 1], [1, 9]
IDLE = MISS * 2
VEST = Armor(name="Vest", hardness=5, levels=2, worn=True)
READY = GAME.ready.characters


def fight_of(*records, rulings=(), kind=BelowTactics, **choices):
    fighters = [record for record in records if isinstance(record, Fighter)]
    party, foes = (tuple(w.id for w in fighters if w.foe == foe) for foe in (False, True))
    table = {r.id: r for r in (*GAME.blank_table, BelowRulings(**dict(rulings)), *records)}
    return Fight("below", "scene", tuple(table.values()), kind(party=party, foes=foes, **choices))


class Loaded(Sampler):
    """Its dice show the faces given, in order."""

    def run_step(self, rule, args):
        return rule(self, *args)

    def roll(self, die, count=1, audience=None):
        thrown, self.faces = self.faces[:count], self.faces[count:]
        assert len(thrown) == count, "more dice were rolled than the test gave"
        return tuple(sorted(thrown))

    def tally(self, die, count, audience=None):
        return die.showing(self.roll(die, count)).plain


def after(*records, dice, rounds=1, **choices):
    """The records once so many rounds have used exactly these faces."""
    simulated = fight_of(*records, **choices)
    ctx = Loaded(GAME, "scene", simulated.tactics)
    ctx.state, ctx.faces = state_of(simulated.table), list(dice)
    _make(ctx, simulated.tactics.begin(ctx))
    for _ in range(rounds):
        _make(ctx, simulated.tactics.round(ctx))
    assert not ctx.faces, "fewer dice were rolled than the test gave"
    return ctx.state


def endings(*records, fights=10, **choices):
    return Counter(
        (ending.outcome, *ending.fallen)
        for ending, _ in play_batch(fight_of(*records, **choices), 1, 0, fights).elements()
    )


def sheets(records, ids):
    return [
        (who.health_levels, who.sanity, who.armor, who.status, who.present and conditions(who))
        + ((who.ki, len(who.marks), len(who.scars)) if isinstance(who, Person) else ())
        for who in (records[id] for id in ids)
    ]


def special(name, dice, *inflicts, **more):
    return Gift(name=name, dice=dice, inflicts=inflicts, **{"ki": 0, "kind": "physical"} | more)


# Against the table, and against arithmetic


def test_a_simulated_round_leaves_the_sheets_as_the_same_dice_do_at_a_table():
    cast = ada(ki=3, health_levels=2), ghoul(gifts=(special("Bite", 3, "bleeding"),))
    hers, bite, claw, bleeding = [*HIT, 7, 5, 1], [*HIT, 9, 9, 9], [*HIT, 9, 1, 1], [3]
    table = seated(*cast)
    table.act(GM, "start_fight", who=["ada", "ghoul"], dice=ADA_FIRST)
    table.answer("ada", "normal")
    table.answer("ghoul", "normal")
    shoot(table, hers, target="ghoul")
    table.answer("ada", [2])
    shoot(table, CATASTROPHE, target="ghoul")
    for gift, dice in (("Bite", bite), ("", claw)):
        table.act("ghoul", "creature_attack", target="ada", gift=gift, dice=dice)
        table.answer("ada", 1)
    table.act(GM, "end_round", dice=bleeding)
    simulated = after(*cast, dice=ADA_FIRST + hers + CATASTROPHE + bite + claw + bleeding)
    assert (table["ada"].health_levels, table["ada"].ki, table["ghoul"].health_levels) == (0, 0, 3)
    assert sheets(simulated, ["ada", "ghoul"]) == sheets(table, ["ada", "ghoul"])


class Declaring(BelowTactics, frozen=True, kw_only=True):
    def answer(self, ctx, asking):
        if asking.build is not bracket.build:
            return super().answer(ctx, asking)
        who = ctx.now(asking.args[0])
        hindered = {"staggered", "prone", "on_fire"} & {*conditions(who)}
        return SLOW if who.id == "cy" and not hindered else NORMAL


def fight_by_the_tables_actions(ctx, tactics):
    """The stated tactics again, with the table's own board, turns and clock."""
    ctx.start(start_fight, who=tactics.everyone)
    rounds = 0
    while not tactics.verdict(ctx):
        rounds, me = rounds + 1, None
        while up := this_round(ctx).up(ctx):
            me = ctx.now(me) if me and open_turn(ctx, me) else ctx.state[up[0].id]
            target = tactics.opponent(ctx, me.id)
            if target is None:
                ctx.start(pass_turn, me)
            elif me.has("prone"):
                ctx.start(stand_up, me)
            elif me.has("on_fire"):
                ctx.start(stanch, me, who=me.id)
            elif isinstance(me, Creature):
                ctx.start(creature_attack, me, target=target, gift=me.gifts[0].key)
            elif me.gifts and me.ki and tactics.ki == "spend":
                ctx.start(gift_attack, me, target=target, gift="Glare", element="earth")
            else:
                weapon = "Cannon" if is_empowered(ctx, me) else "Gun"
                ctx.start(attack, me, target=target, weapon=weapon, element="earth")
        ctx.start(end_round)
    return rounds


@pytest.mark.parametrize(("aim", "ki"), [("spread", "spend"), ("focus", "save")])
def test_whole_fights_go_as_the_tables_own_actions_make_them_go(aim, ki):
    cannon = Weapon(name="Cannon", dice=8, cost="slow")
    cast = (
        ada(ki=4, armor=(VEST,), abilities=("unstoppable", "never_off_balance_1")),
        bo("no_air", ki=3, dice=2, gifts=(special("Glare", 4, kind="mental", ki=1),)),
        person("cy", weapons=(Weapon(name="Gun", dice=3), cannon)),
        ghoul(dice=1, soak=5, gifts=(special("Bite", 2, "grabbed", "bleeding", "staggered"),)),
        ghoul(id="hog", dice=1, soak=6, gifts=(special("Charge", 2, "prone", "on_fire"),)),
        ghoul(id="imp", dice=1, soak=6, gifts=(special("Wail", 2, kind="mental", sure=True),)),
    )
    simulation, seen = fight_of(*cast, kind=Declaring, aim=aim, ki=ki), set()
    tactics = simulation.tactics
    simulated, played = Sampler(GAME, "scene", tactics), Sampler(GAME, "scene", tactics)
    for seed in range(25):
        for ctx in (simulated, played):
            ctx.state = state_of(simulation.table)
            ctx.random.seed(seed)
        ending, rounds = play(simulated, tactics)
        assert rounds == fight_by_the_tables_actions(played, tactics)
        assert sheets(simulated.state, tactics.everyone) == sheets(played.state, tactics.everyone)
        seen |= {ending.outcome, *ending.fallen}
    assert seen >= {"party", "foes", "Out", "Dying", "Dead", "Shattered"}


def chances_of_still_failing(connects, turns=40):
    """After each turn of two attacks that hit on 10, of one die that so often connects."""

    def ways(dice):
        totals = [sum(sorted(faces)[-2:]) for faces in product(range(1, 11), repeat=dice)]
        drops = sum(1 if total == 2 else connects * (total <= 10) for total in totals)
        fumbles = totals.count(20)
        return {True: fumbles / len(totals), False: 1 - (drops + fumbles) / len(totals)}

    fails, now, left = {False: ways(2), True: ways(3)}, {False: 1.0, True: 0.0}, [1.0]
    for _ in range(turns):
        later = dict.fromkeys(now, 0.0)
        for off_balance, first, second in product(now, repeat=3):
            both = fails[off_balance][first] * fails[off_balance or first][second]
            later[first or second] += now[off_balance] * both
        now = later
        left.append(sum(now.values()))
    return left


def test_a_duel_agrees_with_arithmetic_both_solved_and_sampled():
    """One die through drops either. She goes first unless his Initiative die is 2 higher."""
    cast, first = (ada(dice=1, health_levels=1), ghoul(dice=1, health_levels=1)), 0.64
    hers, his = chances_of_still_failing(0.4), chances_of_still_failing(0.8)
    p = sum(
        (hers[n - 1] - hers[n]) * (first * his[n - 1] + (1 - first) * his[n])
        for n in range(1, len(hers))
    )
    solved = Chain(fight_of(*cast)).endings()
    wins = sum(weight for ending, weight in solved.weights.items() if ending.outcome == "party")
    assert wins / solved.total == pytest.approx(p, abs=1e-9)
    sampled = endings(*cast, fights=3000)
    assert sampled.keys() == {("party", "", "Out"), ("foes", "Unconscious", "")}
    assert sampled["party", "", "Out"] / 3000 == pytest.approx(p, abs=4 * sqrt(p * (1 - p) / 3000))


# Choices


@pytest.mark.parametrize(
    ("ki", "hers", "left", "his"), [("spend", 1, 2, 3), ("save", 1, 4, 5), ("none", 0, 5, 5)]
)
def test_ki_infuses_and_preserves_only_as_chosen(ki, hers, left, his):
    """Two of her dice need Ki. His first hit leaves her standing, and his second would not."""
    dice = [*ADA_FIRST, *HIT, 5, 6, 1, *MISS, *HIT, 9, 1, 1, *HIT, 9, 9, 9]
    records = after(ada(ki=5, health_levels=3), ghoul(), dice=dice, ki=ki)
    her = records["ada"]
    assert (her.health_levels, her.ki, records["ghoul"].health_levels) == (hers, left, his)


@pytest.mark.parametrize(("ki", "sanity"), [("spend", 3), ("save", 5)])
def test_a_gift_is_used_while_there_is_ki_for_it(ki, sanity):
    me = ada(ki=1, gifts=(special("Glare", 2, kind="mental", ki=1),))
    first = [*HIT, 9, 9] if ki == "spend" else MISS
    records = after(me, ghoul(), dice=ADA_FIRST + first + [*HIT, 7, 1, 1] + IDLE, ki=ki)
    assert (records["ghoul"].sanity, records["ghoul"].health_levels) == (sanity, 4)


@pytest.mark.parametrize(("aim", "health"), [("spread", [4, 4]), ("focus", [3, 5])])
def test_targets(aim, health):
    dice = [9, 7, 3, 1, *[*HIT, 9, 1, 1, *MISS] * 2, *IDLE * 2]
    records = after(ada(), bo(), ghoul(), ghoul(id="hog"), dice=dice, aim=aim)
    assert [records[id].health_levels for id in ("ghoul", "hog")] == health


@pytest.mark.parametrize(
    ("cost", "dice", "order"),
    [
        ("both", 7, [*HIT, *[9] + [1] * 6, *IDLE]),
        ("slow", 7, [*IDLE, *HIT, *[9] + [1] * 6]),
        ("slow", 5, [*HIT, 9, 1, 1, *MISS, *IDLE]),
        ("free", 1, [*HIT, 9, *IDLE, *IDLE]),
    ],
)
def test_a_weapon_is_weighed_against_the_actions_that_it_takes(cost, dice, order):
    me = ada(weapons=(*ada().weapons, Weapon(name="Other", dice=dice, cost=cost)))
    assert after(me, ghoul(), dice=ADA_FIRST + order)["ghoul"].health_levels == 4


def test_a_creature_inflicts_a_condition_once_and_then_takes_more_dice():
    foe = ghoul(gifts=(special("Bite", 2, "envenomed"), special("Sneer", 9, kind="social")))
    her = after(ada(), foe, dice=ADA_FIRST + IDLE + [*HIT, 9, 9, *HIT, 9, 9, 9])["ada"]
    assert (her.health_levels, her.poise, conditions(her)) == (2, 7, ["envenomed"])


def test_a_gift_that_needs_a_lost_sense_is_passed_over():
    foe = ghoul(gifts=(special("Wail", 9, kind="mental", sure=True, needs="hearing"),))
    assert after(ada("deafened"), foe, dice=ADA_FIRST + IDLE * 2)["ada"].sanity == 7


def test_every_choice_is_stated():
    assert len({tuple(BelowTactics(ki=ki).stated()) for ki in KI}) == len(KI)


# Odd starts


@pytest.mark.parametrize(
    ("sheet", "word"),
    [
        ({"health_levels": 0}, "Unconscious"),
        ({"exhausted": 5}, "Unconscious"),
        ({"health_levels": -2}, "Dying"),
        ({"sanity": -1}, "Shattered"),
        ({"status": "dead"}, "Dead"),
        ({"health_levels": -7, "abilities": ("unstoppable",)}, "Dead"),
        ({"poise": 0, "named": False}, "Out"),
    ],
)
def test_someone_who_has_already_fallen(sheet, word):
    assert endings(ada(**sheet), ghoul()) == {("foes", word, ""): 10}
    assert endings(ada(**sheet), ghoul(health_levels=0, status="away")) == {
        ("all_fall", word, "Out"): 10
    }


def test_ki_lifts_the_shattered_before_the_fight():
    her = after(ada(sanity=-2, ki=2), ghoul(), dice=ADA_FIRST + IDLE * 2)["ada"]
    assert (her.sanity, her.ki) == (1, 1)


def test_the_fallen_can_bleed_to_death():
    cast = ada(), bo("bleeding", health_levels=-6), ghoul()
    assert after(*cast, dice=[9, 5, 1, *IDLE * 2, 3])["bo"].status == "dead"


def test_blank_sheets_and_those_not_yet_in_play_fight_with_what_they_have():
    cast = Person(id="ada", status="waiting"), Creature(id="ghoul", hidden=True)
    records = after(*cast, dice=[*ADA_FIRST, 2, 2, 1, *MISS, *HIT, 1, 1, *MISS])
    assert (records["ada"].health_levels, records["ghoul"].health_levels) == (3, 4)


@pytest.mark.parametrize("foe", [who for who in READY if who.foe], ids=lambda who: who.id)
def test_each_ready_foe_falls_to_the_whole_party(foe):
    found = endings(*[who for who in READY if not who.foe], foe, fights=3)
    assert {outcome for outcome, *_ in found} == {"party"}


def test_one_against_many():
    found = endings(ada(), *[ghoul(id=f"ghoul{n}") for n in range(8)])
    assert {ending[:2] for ending in found} == {("foes", "Unconscious")}


def test_a_fight_under_way_keeps_its_initiative_and_starts_the_round_again():
    """Bo has not joined it, so he alone rolls. A stance is dropped, and surprise is kept."""
    table = fight(seated(ada(), bo(), ghoul()), ada="normal", ghoul="normal")
    table.act("ada", "take_stance", stance="full_defense")
    table.act(GM, "give_condition", who=["ghoul"], condition="surprised")
    dice = [1, *IDLE, 1, 5, 5, 9, 1, 1, 9, 9, 9, *IDLE]
    cast = [table[id] for id in ("ada", "bo", "ghoul")]
    records = after(*cast, *(r for r in table.records.values() if r not in cast), dice=dice)
    assert (records["ada"].health_levels, conditions(records["ghoul"])) == (6, [])


@pytest.mark.parametrize(("stops", "left"), [(True, (7, 1)), (False, (5, 2))])
def test_house_rules_hold(stops, left):
    dice = [*GHOUL_FIRST, *CRITICAL, 1, *MISS, *IDLE]
    rulings = {"armor_stops_criticals": stops}
    her = after(ada(armor=(VEST,)), ghoul(), dice=dice, rulings=rulings)["ada"]
    assert (her.health_levels, her.armor[0].levels) == left


def test_a_scar_opens_them_to_a_weapon():
    scarred = bo(foe=True, scars=(Scar(name="Flinch", opening="Gun"),))
    dice = [*ADA_FIRST, *HIT, 9, 9, 9, 9, *MISS, *IDLE]
    assert after(ada(), scarred, dice=dice)["bo"].health_levels == 3
