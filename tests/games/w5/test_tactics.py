from collections import Counter
from math import sqrt

import pytest

from astragal.analysis.fights import Fight, _make, play, play_batch
from astragal.analysis.sampler import Sampler, state_of
from astragal.games.w5 import GAME
from astragal.games.w5.attacks import attack
from astragal.games.w5.conflicts import declare, next_turn, start_conflict
from astragal.games.w5.items import Weapon
from astragal.games.w5.npcs import NATURES, Npc
from astragal.games.w5.regeneration import regenerate
from astragal.games.w5.rulings import W5Rulings
from astragal.games.w5.sheet import Fighter, Garou
from astragal.games.w5.shifting import shift
from astragal.games.w5.tactics import SHAPES, W5Tactics
from astragal.rules import this_round
from tests.games.w5.pack import (
    HIT,
    MISS,
    ada,
    conditions,
    conflict,
    defaults,
    garou,
    harm,
    health,
    hits,
    npc,
    state,
    willpower,
)

SILVER = Weapon(name="Silver knife", harm="silver", attribute="dexterity")
READY = {who.id: who for who in GAME.ready.characters}


def fight_of(*records, rulings=(), **choices):
    fighters = [record for record in records if isinstance(record, Fighter)]
    party, foes = (tuple(w.id for w in fighters if w.foe == foe) for foe in (False, True))
    table = {r.id: r for r in (*GAME.blank_table, W5Rulings(**dict(rulings)), *records)}
    return Fight("w5", "scene", tuple(table.values()), W5Tactics(party=party, foes=foes, **choices))


def sampler_of(fight, seed=0, kind=Sampler):
    ctx = kind(GAME, "scene", fight.tactics)
    ctx.state = state_of(fight.table)
    ctx.random.seed(seed)
    return ctx


class Loaded(Sampler):
    """Its dice show the faces given, in order."""

    def run_step(self, rule, args):
        return rule(self, *args)

    def tally(self, die, count, audience=None):
        thrown, self.faces = self.faces[:count], self.faces[count:]
        assert len(thrown) == count, "more dice were rolled than the test gave"
        return die.showing(thrown).plain


def after(*records, dice=(), turns=1, **choices):
    """The records once so many turns have used exactly these faces."""
    fight = fight_of(*records, **choices)
    ctx = sampler_of(fight, kind=Loaded)
    ctx.faces = list(dice)
    _make(ctx, fight.tactics.begin(ctx))
    for _ in range(turns):
        _make(ctx, fight.tactics.round(ctx))
    assert not ctx.faces, "fewer dice were rolled than the test gave"
    return ctx.state


def endings(*records, fights=20, **choices):
    return Counter(
        (ending.outcome, *ending.fallen)
        for ending, _ in play_batch(fight_of(*records, **choices), 1, 0, fights).elements()
    )


def sheets(records, ids):
    return [
        (health(records, id), willpower(records, id), conditions(records, id), records[id].status)
        + (state(records, id) if isinstance(records[id], Garou) else ())
        for id in ids
    ]


# Against the table, and against arithmetic


@pytest.mark.parametrize("successes", [0, 2, 3, 5])
def test_a_simulated_turn_leaves_the_sheets_as_the_same_dice_do_at_a_table(successes):
    cast = ada(rage=3), npc(physical=6, weapons=(SILVER,)), npc("sniper", "Rifle")
    checks, dodge, claws = [HIT, MISS], hits(1, 6), hits(successes, 6)
    table = conflict(*cast)
    table.act("ada", "shift", form="crinos", dice=checks)
    table.act("ada", "declare", plan="claws", target="thug")
    table.act("thug", "declare", plan="Silver knife", target="ada")
    table.act("sniper", "attack", weapon="Rifle", target="ada")
    table.answer("ada", "defend", dice=dodge)
    defaults(table)
    table.act("ada", "attack", weapon="claws", target="thug", dice=claws)
    defaults(table)
    simulated = after(*cast, dice=checks + dodge + claws)
    assert health(table)[0] == 2
    assert sheets(simulated, ["ada", "thug", "sniper"]) == sheets(table, ["ada", "thug", "sniper"])


def fight_by_the_tables_actions(ctx, tactics, weapons):
    """The stated tactics again, with the table's own board to order and pair the attacks."""

    def aim(id):
        if target := tactics.opponent(ctx, id):
            me = ctx.state[id]
            weapon = weapons.get(id) or ("claws" if me.form == "crinos" else "unarmed")
            ctx.start(declare, me, plan=weapon, target=target)
            aims[id] = {"weapon": weapon, "target": target}

    ctx.start(start_conflict, who=tactics.everyone)
    turns = 0
    while not tactics.verdict(ctx):
        if turns:
            ctx.start(next_turn)
        turns, aims = turns + 1, {}
        for id in tactics.party:
            me = ctx.state[id]
            if me.form != "crinos" and me.rage and not me.unconscious:
                ctx.start(shift, me, form="crinos")
            me = ctx.state[id]
            if me.form == "crinos" and me.health_superficial and me.rage > 1:
                ctx.start(regenerate, me, kind="superficial")
            elif me.form == "crinos" and (me.unconscious or (me.health_aggravated and me.rage > 2)):
                ctx.start(regenerate, me, kind="aggravated")
        for id in tactics.everyone:
            aim(id)
        for id in [turn.id for turn in this_round(ctx).order]:
            waiting = {turn.id for turn in this_round(ctx).turns if not turn.done}
            for other in waiting & aims.keys():
                if tactics.fallen(ctx, aims[other]["target"]):
                    aim(other)
            if id in waiting and tactics.opponent(ctx, id):
                ctx.start(attack, ctx.state[id], **aims[id])
    return turns


@pytest.mark.parametrize(("aim", "will"), [("spread", "save"), ("focus", "reroll")])
def test_whole_fights_go_as_the_tables_own_actions_make_them_go(aim, will):
    cast = (
        ada(rage=4, stamina=4, resolve=1, composure=1),
        garou("bo", strength=4, stamina=4),
        npc(physical=10, health=14, weapons=(SILVER,), rolls=will == "reroll"),
        npc("sniper", "Pistol", physical=8, health=12),
        npc("tough", "Club", physical=7, health=6),
    )
    weapons = {"thug": "Silver knife", "sniper": "Pistol", "tough": "Club"}
    fight, seen = fight_of(*cast, aim=aim, willpower=will), set()
    simulated, played = sampler_of(fight), sampler_of(fight)
    for seed in range(25):
        for ctx in (simulated, played):
            ctx.state = state_of(fight.table)
            ctx.random.seed(seed)
        ending, turns = play(simulated, fight.tactics)
        assert turns == fight_by_the_tables_actions(played, fight.tactics, weapons)
        ids = fight.tactics.everyone
        assert sheets(simulated.state, ids) == sheets(played.state, ids)
        seen |= {ending.outcome, *conditions(played.state)}
    assert seen >= {"party", "foes", "Frenzy"}


def test_a_sampled_duel_agrees_with_arithmetic():
    """He always has 1 success, and any cut of his drops her. Her two dice have none (25%), tie
    (50%), deal 2 of his 3 Health (24%) or kill him with two 10s (1%)."""
    her = ada(weapon="Knife", rage=0, health_aggravated=3)
    fights, found = 4000, Counter()
    him = npc(physical=2, health=3, weapons=(SILVER,))
    for (outcome, *_), count in endings(her, him, fights=fights).items():
        found[outcome] += count
    expected = {"party": 0.01 + 0.24 * 0.25, "all_fall": 0.24 * 0.5, "foes": 0.75 + 0.24 * 0.25}
    assert found.keys() == expected.keys()
    for outcome, p in expected.items():
        assert found[outcome] / fights == pytest.approx(p, abs=4 * sqrt(p * (1 - p) / fights))


# Choices


@pytest.mark.parametrize(
    ("form", "checks", "pool"), [("crinos", 2, 6), ("hispo", 1, 4), ("glabro", 1, 4)]
)
def test_garou_take_the_chosen_form_and_strike_two_dice_short(form, checks, pool):
    records = after(ada(), npc(), form=form, dice=[HIT] * checks + hits(0, pool))
    assert state(records) == (form, 2)


def test_garou_can_stay_as_they_are():
    assert state(after(ada(), npc(), form="stay", dice=hits(0, 4))) == ("homid", 2)


def test_a_failed_shift_on_the_last_rage_is_not_tried_again():
    records = after(ada(rage=1), npc(), turns=2, dice=[HIT, MISS, *hits(0, 2), *hits(0, 4)])
    assert state(records) == ("homid", 0)


@pytest.mark.parametrize(
    ("choice", "marked", "dice", "spent", "dealt"),
    [
        ("save", 0, hits(1, 4), 0, 0),
        ("reroll", 0, hits(1, 4) + hits(3, 3), 1, 1),
        ("reroll", 0, hits(2, 4), 0, 1),
        ("reroll", 4, hits(1, 4), 4, 0),
    ],
)
def test_three_failed_dice_are_rerolled_only_if_chosen_and_a_box_is_unmarked(
    choice, marked, dice, spent, dealt
):
    her = ada(willpower_superficial=marked)
    records = after(her, npc(), form="stay", willpower=choice, dice=dice)
    assert (willpower(records), health(records, "thug")) == ((spent, 0), (dealt, 0))


def test_ganging_up_wears_a_defense_down_by_a_die_for_each_earlier_opponent():
    """Each foe has 2 successes. Bo's punch is the second that the thug meets, so he has 1."""
    cast = ada(rage=0, wits=5), garou("bo", rage=0, wits=4), npc(), npc("tough")
    records = after(*cast, aim="focus", dice=hits(3, 4) + hits(4, 4) + hits(2, 3))
    assert [health(records, id) for id in ("ada", "bo", "thug", "tough")] == [
        (0, 0),
        (0, 0),
        (1 + 2, 0),
        (0, 0),
    ]


@pytest.mark.parametrize(("nature", "marks"), [("human", 6 - 2 + 3), ("supernatural", 6 - 2 + 1)])
def test_crinos_claws_mortals_and_bites_whatever_claws_only_scratch(nature, marks):
    records = after(ada(form="crinos"), npc(nature=nature, health=20), dice=hits(6, 8))
    assert health(records, "thug") == (0, marks)


@pytest.mark.parametrize(
    ("rage", "wounds", "checks", "left"),
    [
        (2, (3, 1), 1, (1, 1)),
        (1, (3, 1), 0, (3, 1)),
        (3, (0, 2), 2, (0, 1)),
        (2, (0, 2), 0, (0, 2)),
    ],
)
def test_garou_regenerate_unless_it_could_lose_them_the_wolf(rage, wounds, checks, left):
    her = ada(form="crinos", rage=rage, health_superficial=wounds[0], health_aggravated=wounds[1])
    assert health(after(her, npc(), dice=[HIT] * checks + hits(3, 8))) == left


def test_the_unconscious_regenerate_on_any_rage_and_fight_on():
    her = ada(form="crinos", rage=1, health_aggravated=9)
    records = after(her, npc(), dice=[HIT, HIT, *hits(3, 8)])
    assert (health(records), health(records, "thug")) == ((0, 8), (0, 4))


def test_crinos_costs_willpower_after_a_turn_with_no_kill_and_then_frenzies():
    her, foes = ada(form="crinos"), (npc(health=20), npc("tough", health=20))
    turn = hits(3, 8) + hits(3, 7)
    assert willpower(after(her, *foes, turns=2, dice=turn * 2)) == (1, 0)
    assert willpower(after(her, npc(health=1), foes[1], turns=2, dice=turn + hits(3, 8))) == (0, 0)
    spent = after(her.having(willpower_aggravated=4), *foes, turns=2, dice=turn * 2)
    assert (conditions(spent), state(spent)) == (["Frenzy"], ("crinos", 5))


def test_a_frenzy_does_not_dodge_a_shot():
    records = after(ada("frenzy", form="crinos"), npc(weapon="Pistol"), dice=hits(0, 8))
    assert health(records) == (2, 0)


def test_the_tactics_state_each_choice():
    texts = {
        " ".join(W5Tactics(form=form, willpower=will).stated())
        for form in SHAPES
        for will in ("save", "reroll")
    }
    assert len(texts) == 2 * len(SHAPES)


# Odd starts


def test_a_conflict_under_way_keeps_its_surprise_its_shifts_and_its_fires():
    table = conflict(ada(rage=3), npc(weapon="Pistol", health=1), surprise="pack")
    table.act("ada", "shift", form="crinos", dice=[HIT, HIT])
    ambushed = after(*table.records.values(), dice=hits(2, 6))
    assert (health(ambushed), ambushed["thug"].status) == ((0, 0), "dead")

    table = conflict(ada(rage=0), npc())
    harm(table, 2, "fire", "thug", lasting=True)
    table.act("ada", "attack", weapon="unarmed", target="thug")
    burning = after(*table.records.values(), turns=2, dice=hits(0, 4) * 2)
    assert health(burning, "thug") == (0, 4)


def test_those_already_out_stay_out():
    out = npc(status="dead"), npc("tough", effects=ada("down").effects)
    assert endings(ada(), *out) == {("party", "", "Dead", "Down"): 20}
    her = ada(health_aggravated=5)
    assert endings(her, npc()) == {("foes", "Unconscious", ""): 20}
    assert endings(her, *out) == {("all_fall", "Unconscious", "Dead", "Down"): 20}


@pytest.mark.parametrize("nature", NATURES)
def test_every_kind_of_foe_can_be_beaten_even_if_hidden_and_blank(nature):
    foe = Npc(id="it", nature=nature, hidden=True)
    word = "Unconscious" if nature == "werewolf" else "Dead"
    assert ("party", "", word) in endings(Garou(id="blank", status="waiting"), foe)


def test_a_garou_can_be_a_foe_and_an_npc_an_ally():
    rival = garou("rival", foe=True, rage=5, strength=5)
    found = endings(npc("ally", "Shotgun", foe=False), rival)
    assert ("foes", "Dead", "") in found


def test_one_against_many_ends():
    mob = [npc(f"thug-{n}", "Pistol") for n in range(40)]
    assert {ending[:2] for ending in endings(READY["mara"], *mob, fights=3)} == {
        ("foes", "Unconscious")
    }


def test_two_who_can_never_hit_are_undecided():
    feeble = npc(physical=1), npc("ally", physical=1, foe=False)
    assert endings(*feeble, fights=1) == {("undecided", "", ""): 1}


def test_house_rules_count():
    her, him = ada(rage=0), npc(health=1)
    dropped = after(her, him, dice=hits(3, 4), rulings={"mortals_drop": True})
    assert conditions(dropped, "thug") == ["Down"]
    rolled = after(her, him, dice=hits(4, 4) + hits(0, 4), rulings={"npcs_take_half": False})
    assert health(rolled) == (2, 0)


def test_what_the_sampler_remembers_changes_no_fight():
    class Forgetful(Sampler):
        def run_step(self, rule, args):
            return rule(self, *args)

    fight = fight_of(*READY.values(), willpower="reroll")
    remembering, forgetful = sampler_of(fight), sampler_of(fight, kind=Forgetful)
    for _ in range(30):
        remembering.state, forgetful.state = state_of(fight.table), state_of(fight.table)
        assert play(remembering, fight.tactics) == play(forgetful, fight.tactics)
        assert remembering.state == forgetful.state
