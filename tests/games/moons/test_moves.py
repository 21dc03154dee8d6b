import pytest

from astragal.errors import Refusal
from astragal.games.moons.items import Injury
from astragal.games.moons.sheet import Changed
from tests.games.moons.tables import (
    COSTLY,
    MISS,
    STRONG,
    claim,
    conditions,
    dice_for,
    held,
    implant,
    owed,
    pack,
    roll,
    spend_nothing,
    troubled,
)
from tests.games.playing import GM

UNLEASH = {"harm", "evidence", "collateral", "position"}
READ = {"control", "wants", "danger", "way", "next"}


@pytest.mark.parametrize(
    ("move", "stat"),
    [
        ("unleash", "fierce"),
        ("stand_between", "true"),
        ("read_the_room", "keen"),
        ("sway", "sly"),
        ("jack_in", "wired"),
        ("tend", "true"),
        ("source_it", "sly"),
        ("hunt", "keen"),
        ("shift_under_pressure", "true"),
        ("cross_over", "keen"),
    ],
)
def test_each_move_rolls_its_stat(move, stat):
    """MO-14, MO-15, MO-16, MO-17, MO-18, MO-19, MO-20, MO-R8, MO-R14, MO-R17."""
    assert dice_for(pack(**{stat: 2}), move) == "2d6 + 2"


@pytest.mark.parametrize(
    ("move", "dice", "who", "picks", "options"),
    [
        ("unleash", STRONG, "ada", 3, UNLEASH),
        ("unleash", COSTLY, "ada", 1, UNLEASH),
        ("stand_between", COSTLY, "ada", 1, {"harm", "position", "dropped"}),
        ("read_the_room", STRONG, "ada", 3, READ),
        ("read_the_room", COSTLY, "ada", 1, READ),
        ("read_the_room", MISS, "ada", 1, READ),
        ("jack_in", COSTLY, GM, 1, {"trace", "wake", "brief"}),
        ("source_it", COSTLY, GM, 1, {"steep", "flawed", "noticed"}),
        ("hunt", COSTLY, "ada", 1, {"late", "noticed", "placed"}),
        ("cross_over", COSTLY, "ada", 1, {"noticed", "gear", "elsewhere"}),
    ],
)
def test_who_picks_how_many_from_what(move, dice, who, picks, options):
    """MO-R2, MO-R3, MO-R4, MO-R6, MO-R8, MO-R9, MO-R17."""
    table = pack()
    roll(table, "ada", move, dice)
    assert (table.waiting_for, set(table.options(who))) == ([who], options)
    assert (table.question(who).high or 1) == picks


@pytest.mark.parametrize(
    "move", ["unleash", "stand_between", "sway", "jack_in", "source_it", "hunt"]
)
def test_mo_11_mo_r5_a_miss_picks_nothing_and_brings_a_hard_move(move):
    table = pack()
    roll(table, "ada", move, MISS)
    assert (table.waiting_for, owed(table), table["ada"].xp) == ([], ["Hard move: Ada"], 1)


def test_mo_11_mo_r3_a_moves_own_cost_replaces_the_worlds():
    table = pack()
    roll(table, "ada", "stand_between", COSTLY)
    table.answer("ada", "harm")
    assert (table["ada"].harm, owed(table)) == (1, [])


def test_mo_r3_mo_r20_the_default_marks_nothing_and_dying_has_none():
    table = pack()
    roll(table, "ada", "stand_between", COSTLY)
    assert table.question("ada").default == "position"
    table = pack(harm=4)
    roll(table, "ada", "dying", COSTLY)
    table.answer("ada", "live")
    assert table.question("ada").default is None


def test_mo_16_learning_a_want_can_give_a_claim():
    table = pack()
    for answer, claims in (("no", 0), ("clerk", 1)):
        roll(table, "ada", "read_the_room", COSTLY, against="clerk")
        table.answer("ada", "wants")
        table.answer(GM, answer)
        assert held(table, "ada", "clerk") == claims


def test_mo_16_in_the_between_you_may_ask_what_a_place_is_for():
    table = pack(across=1)
    roll(table, "ada", "read_the_room", COSTLY)
    assert set(table.options("ada")) == READ | {"purpose"}


@pytest.mark.parametrize(("was", "claims"), [("kept", 0), ("broken", 1)])
def test_mo_17_a_broken_promise_gives_a_claim(was, claims):
    table = pack()
    table.act("ada", "promise", to="clerk", price="Fix his heater", deadline="Ninth Night")
    assert [str(each) for each in table["ada"].promises] == ["Fix his heater, by Ninth Night"]
    table.act("ada", "promise_due", promise="Fix his heater", was=was)
    assert (held(table, "clerk", "ada"), table["ada"].promises) == (claims, ())


def test_mo_18_mo_50_beast_jacks_in_only_through_a_working_interface():
    for implants in (
        (),
        (implant("neural_jack", rating="fur"),),
        (implant("neural_jack", state="off"),),
    ):
        with pytest.raises(Refusal, match="no hands"):
            pack(form="beast", implants=implants).act("ada", "jack_in")
    table = pack(form="beast", implants=(implant("neural_jack"),))
    table.act("ada", "jack_in", dice=STRONG)
    assert table.outcome == "strong_hit"


def hurt_bo():
    return Changed(
        id="bo", harm=1, injuries=(Injury(name="A cut"),), tide=2, effects=troubled("alone")
    )


def test_mo_19_mo_r7_mo_39_the_one_tended_picks_two_benefits_and_the_claims_way():
    table = pack(hurt_bo())
    table.act("ada", "tend", who="bo", dice=STRONG)
    table.answer("bo", ["tide", "condition"])
    table.answer("bo", "alone")
    table.answer("bo", "saw")
    bo = table["bo"]
    assert (bo.harm, bo.tide, conditions(bo)) == (1, 1, [])
    assert (held(table, "bo", "ada"), held(table, "ada", "bo")) == (1, 0)


@pytest.mark.parametrize(("world", "left", "tide"), [("over", [], 1), ("remains", ["owned"], 0)])
def test_mo_31_mo_r7_tending_ends_an_outside_trouble_only_if_the_world_agrees(world, left, tide):
    table = pack(Changed(id="bo", tide=1, effects=troubled("owned")))
    roll(table, "ada", "tend", COSTLY, who="bo")
    for who, answer in (("bo", "condition"), ("bo", "owned"), (GM, world), ("bo", "saw")):
        table.answer(who, answer)
    assert (conditions(table["bo"]), table["bo"].tide) == (left, tide)


def test_mo_31_mo_r7_tending_does_not_end_a_feeling_unasked():
    table = pack(Changed(id="bo", effects=troubled("ashamed")))
    roll(table, "ada", "tend", STRONG, who="bo")
    table.answer("bo", "none")
    assert conditions(table["bo"]) == ["ashamed"]


def test_mo_r7_a_costly_tend_gives_one_benefit_and_a_miss_no_claim():
    table = pack(hurt_bo())
    roll(table, "ada", "tend", MISS, who="bo")
    assert (table.waiting_for, table["bo"].harm) == ([], 1)
    roll(table, "ada", "tend", COSTLY, who="bo")
    table.answer("bo", "harm")
    table.answer("bo", "seen")
    assert (table["bo"].harm, table["bo"].tide, held(table, "ada", "bo")) == (0, 2, 1)


def test_mo_19_the_world_says_which_way_an_npcs_claim_goes():
    table = pack(harm=1)
    table.act("ada", "tend", who="clerk", dice=STRONG)
    table.answer(GM, "seen")
    assert (held(table, "ada", "clerk"), table["ada"].harm) == (1, 1)


# The World's moves


@pytest.mark.parametrize(("cost", "harm"), [("harm", 1), ("worse_harm", 2), ("position", 0)])
def test_mo_11_mo_r22_the_worlds_harm_is_after_armor(cost, harm):
    table = pack()
    table.act(GM, "world_move", who="ada", cost=cost)
    assert table["ada"].harm == harm


def test_mo_12_exposure_is_a_claim_if_private_and_a_condition_if_public():
    table = pack()
    table.act(GM, "world_move", who="ada", cost="exposure", holder="clerk")
    assert (held(table, "clerk", "ada"), conditions(table["ada"])) == (1, [])
    table.act(GM, "world_move", who="ada", cost="exposure")
    assert conditions(table["ada"]) == ["exposed"]
    with pytest.raises(Refusal, match="needs a holder"):
        table.act(GM, "world_move", who="ada", cost="claim")


def test_mo_11_mo_101_the_world_has_flaws_conditions_and_claims_to_hand():
    table = pack(claim("clerk"), effects=troubled("hunted"), implants=(implant("neural_jack"),))
    summary = table.preview(GM, "world_move", who="ada").summary
    assert summary == "Conditions: Hunted. Flaws: Neural jack (Loud). Claims: Clerk."


# Shifting


def test_mo_24_mo_50_shifting_is_free_and_previews_what_changes():
    table = pack(implants=(implant("weave"),))
    assert table.preview("ada", "shift", form="beast").summary == (
        "Armor 0, Keen +1, Sly −1, Wired −1, no hands, no speech, Weave offline."
    )
    table.act("ada", "shift", form="beast")
    assert (table["ada"].form, table["ada"].implants[0].state) == ("beast", "working")


@pytest.mark.parametrize("move", ["shift", "shift_under_pressure"])
@pytest.mark.parametrize(
    ("sheet", "why"),
    [
        ({"red": True}, "Red"),
        ({"stuck_by": "A collar"}, "collar"),
        ({"lost_forms": ("skin",)}, "beast"),
    ],
)
def test_mo_24_mo_51_no_shift_out_of_the_red_when_stuck_or_into_a_lost_form(move, sheet, why):
    with pytest.raises(Refusal, match=why):
        pack(**sheet).act("ada", move, form="skin")


@pytest.mark.parametrize(("dice", "asked"), [(STRONG, []), (COSTLY, ["ada"]), (MISS, [])])
def test_mo_r14_a_hurried_shift_changes_form_on_any_result(dice, asked):
    table = pack()
    roll(table, "ada", "shift_under_pressure", dice, form="skin")
    assert (table["ada"].form, table.waiting_for) == ("skin", asked)


# Howl


def test_mo_26_no_answer_no_roll():
    table = pack()
    table.act("ada", "howl")
    table.answer("bo", "silent")
    table.answer("cy", "silent")
    assert (table.outcome, table["ada"].xp, table.waiting_for) == ("unanswered", 0, [])


@pytest.mark.parametrize(("silent", "headline"), [(3, "7:"), (1, "9:"), (0, "9:")])
def test_mo_r16_each_answer_adds_one_up_to_three(silent, headline):
    table = pack(Changed(id="di"), Changed(id="ed"), keen=2, true=2)
    table.act("ada", "howl")
    for number, who in enumerate(("bo", "cy", "di", "ed")):
        table.answer(who, "silent" if number < silent else "answer", [3, 3] * (who == "ed"))
    spend_nothing(table)
    assert headline in table.told()
    assert set(table.options("ada")) == {"late", "heard"}


def test_mo_26_in_the_between_everyone_with_a_claim_hears():
    for across, heard in ((0, False), (1, True)):
        table = pack(claim("clerk"), across=across)
        table.act("ada", "howl")
        assert ("hear: Clerk" in table.told()) == heard


# Crossing


@pytest.mark.parametrize(
    ("inputs", "dice"),
    [
        ({"place": "thin"}, "+ 1"),
        ({"place": "thin", "advantage": True}, "+ 1"),
        ({"place": "thick"}, "− 1"),
        ({"place": "thick", "obstacle": 1, "condition": True}, "− 1"),
        ({"place": "hidden"}, "− 2"),
    ],
)
def test_mo_125_mo_r17_mo_08_places_are_circumstances(inputs, dice):
    assert dice_for(pack(effects=troubled("alone")), "cross_over", **inputs) == f"2d6 {dice}"


def test_mo_127_mo_41_truths_stack_and_give_every_hearer_a_claim():
    table = pack(claim("cy", "bo", 3))
    table.act("ada", "cross_over", company=["bo", "cy"], place="thin")
    table.answer("ada", "bare")
    table.answer("cy", "quiet")
    table.answer("bo", "bare", dice=[1, 2])
    spend_nothing(table)
    assert "6: a miss" in table.told()
    assert [table[who].xp for who in ("ada", "bo", "cy")] == [1, 0, 0]
    assert [table[who].across for who in ("ada", "bo", "cy")] == [1, 1, 1]
    pairs = [("bo", "ada"), ("cy", "ada"), ("ada", "bo"), ("cy", "bo"), ("ada", "cy")]
    assert [held(table, *pair) for pair in pairs] == [1, 1, 1, 3, 0]


def test_mo_125_mo_r17_coming_back_takes_a_hit():
    table = pack(across=2)
    roll(table, "ada", "cross_over", MISS)
    assert table["ada"].across == 2
    table.act("ada", "cross_over", dice=STRONG)
    assert table["ada"].across == 0


def test_mo_128_mo_r31_the_second_scene_warns_and_the_third_can_cost():
    table = pack(across=1)
    table.act(GM, "linger")
    assert (table.waiting_for, "wears at Ada" in table.told()) == ([], True)
    table.act(GM, "linger")
    assert set(table.options(GM)) == {"alone", "feral", "tide", "warn"}
    table.answer(GM, "feral")
    table.act(GM, "linger")
    table.answer(GM, "tide")
    assert (conditions(table["ada"]), table["ada"].tide, table["bo"].tide) == (["feral"], 1, 0)
