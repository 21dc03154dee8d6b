import pytest

from astragal.errors import Refusal
from astragal.games.moons.items import Injury, Scar
from astragal.games.moons.sheet import Changed
from tests.games.moons.tables import (
    COSTLY,
    HOME,
    MISS,
    STRONG,
    buttons,
    conditions,
    dice_for,
    held,
    implant,
    owed,
    pack,
    roll,
    troubled,
)
from tests.games.playing import GM

WEAVE = {"implants": (implant("weave"),)}


@pytest.mark.parametrize(
    ("sheet", "kinds", "marked"),
    [
        ({"form": "fur"}, [], 2),  # the book's example
        ({"form": "skin"}, [], 3),
        ({"form": "beast"}, [], 3),
        ({"red": True}, [], 1),
        ({"form": "fur"}, ["silver"], 3),
        ({"red": True}, ["silver"], 3),
        ({"gear_armor": 2}, [], 1),
        ({"gear_armor": 1}, ["silver"], 2),
        ({"gear_armor": 2}, ["price"], 3),
        ({"form": "fur", **WEAVE}, [], 2),
        ({"form": "skin", **WEAVE}, [], 2),
        ({"form": "beast", **WEAVE}, [], 3),
        ({"red": True, **WEAVE}, ["silver"], 2),
    ],
)
def test_mo_30_only_the_best_armor_counts_against_3_harm(sheet, kinds, marked):
    table = pack(**sheet)
    table.act(GM, "deal_harm", who="ada", amount=3, kinds=kinds)
    assert table["ada"].harm == marked


def test_mo_27_mo_r22_mo_r29_harm_adds_up_to_four_and_never_goes_below_none():
    table = pack(form="skin", gear_armor=2)
    table.act(GM, "deal_harm", who="ada", amount=1, injury="A slap")
    assert (table["ada"].harm, table["ada"].injuries) == (0, ())
    table.edit("ada", gear_armor=0)
    for injury in ("A shot", "A fall"):
        table.act(GM, "deal_harm", who="ada", amount=3, injury=injury)
    assert table["ada"].harm == 4
    assert [(i.name, i.harm) for i in table["ada"].injuries] == [("A shot", 3), ("A fall", 1)]


def test_mo_32_mo_33_the_scar_comes_on_clearing_the_third_box_and_stays():
    table = pack(form="skin")
    table.act(GM, "deal_harm", who="ada", amount=3, injury="A crushed hand")
    scars = []
    for _ in range(3):
        scars.append(len(table["ada"].scars))
        table.act(GM, "treat", who="ada")
    assert scars == [0, 1, 1]
    ada = table["ada"]
    assert (ada.harm, ada.injuries, ada.scars) == (0, (), (Scar(name="A crushed hand"),))
    assert dice_for(table, "stand_between") == "2d6 + 0"


def test_mo_34_a_scar_earns_xp_once_a_session():
    table = pack(scars=(Scar(name="Knee"),))
    table.act("ada", "scar_hinders", scar="Knee")
    assert (table["ada"].xp, owed(table)) == (1, ["Soft move: Ada"])
    with pytest.raises(Refusal, match="this session"):
        table.act("ada", "scar_hinders", scar="Knee")
    table.act(GM, "end_session")
    table.act("ada", "scar_hinders", scar="Knee")
    assert table["ada"].xp == 2


@pytest.mark.parametrize(("amount", "harm", "claims"), [(1, 0, 0), (2, 1, 1)])
def test_mo_r11_a_packmate_who_bleeds_gains_a_claim(amount, harm, claims):
    table = pack()
    table.act("ada", "draw_blood", who="bo", amount=amount)
    assert (table["bo"].harm, held(table, "bo", "ada")) == (harm, claims)


def test_mo_31_one_condition_for_each_problem():
    table = pack()
    for condition, cause in (
        ("hunted", "The chip"),
        ("exposed", "the chip"),
        ("exposed", "A photo"),
    ):
        table.act(GM, "give_condition", who="ada", condition=condition, cause=cause)
    assert [e.name for e in table["ada"].effects] == ["Exposed: the chip", "Exposed: A photo"]


def test_mo_31_mo_r31_the_player_ends_a_feeling_and_the_world_ends_the_rest():
    table = pack(effects=troubled("ashamed", "hunted"))
    table.act("ada", "clear_condition", condition="ashamed")
    assert (table.waiting_for, conditions(table["ada"])) == ([], ["hunted"])
    for answer, left in (("remains", ["hunted"]), ("over", [])):
        table.act("ada", "clear_condition", condition="hunted")
        table.answer(GM, answer)
        assert conditions(table["ada"]) == left


def test_mo_38_mo_39_the_tide_rises_and_an_animal_scene_clears_it():
    table = pack()
    table.act(GM, "raise_tide", who="ada")
    assert table.view("bo").records["ada"].tide == 1
    with pytest.raises(Refusal, match="scene in Beast"):
        table.act("ada", "be_an_animal")
    table.act("ada", "shift", form="beast")
    table.act("ada", "be_an_animal")
    assert table["ada"].tide == 0


# Dying


def dying(*records, **sheet):
    return pack(*records, harm=4, injuries=(Injury(name="Shot", harm=4),), **sheet)


def test_mo_35_mo_r20_at_four_harm_dying_comes_before_any_other_roll_or_care():
    table = dying(true=1)
    assert (buttons(table, "ada")[0], dice_for(table, "dying")) == ("Dying", "2d6 + 0")
    with pytest.raises(Refusal, match="Dying"):
        table.act("ada", "unleash")
    with pytest.raises(Refusal, match="ada"):
        table.act(GM, "treat", who="ada")
    with pytest.raises(Refusal, match="ada"):
        table.act("bo", "unleash", flank="ada")


def test_mo_35_mo_r20_mo_33_ilse_lives_and_owes_the_technician_three_claims():
    table = dying()
    roll(table, "ada", "dying", [4, 5])
    for answer in ("live", "debt", "new", "The technician"):
        table.answer("ada", answer)
    assert (table["ada"].harm, table["ada"].scars) == (3, ())
    assert held(table, "The technician", "ada") == 3
    with pytest.raises(Refusal, match="only at 4"):
        table.act("ada", "dying")
    table.act(GM, "deal_harm", who="ada", amount=2)
    assert "Dying" in buttons(table, "ada")


def test_mo_r20_a_strong_hit_lives_for_nothing():
    table = dying()
    table.act("ada", "dying", dice=STRONG)
    table.answer("ada", "live")
    assert (table.waiting_for, table["ada"].harm) == ([], 3)


def test_mo_r20_mo_51_on_a_miss_the_world_takes_a_form():
    table = dying()
    roll(table, "ada", "dying", MISS)
    table.answer("ada", "live")
    assert set(table.options(GM)) == {"form", "rebuilt"}
    table.answer(GM, "form")
    table.answer(GM, "fur")
    ada = table["ada"]
    assert (ada.lost_forms, ada.form, ada.xp, owed(table)) == (("fur",), "skin", 1, [])


def test_mo_r20_mo_104_with_one_form_left_the_body_is_rebuilt_on_lease():
    table = dying(lost_forms=("skin", "beast"))
    roll(table, "ada", "dying", MISS)
    table.answer("ada", "live")
    table.answer(GM, "Halcyon")
    assert (table["ada"].implants[0].terms, held(table, "Halcyon", "ada")) == ("leased", 1)


@pytest.mark.parametrize("dice", [MISS, COSTLY, STRONG])
def test_mo_35_death_can_be_chosen_on_any_result(dice):
    table = dying()
    roll(table, "ada", "dying", dice)
    table.answer("ada", "die")
    assert (table["ada"].status, table.waiting_for) == ("dead", [])


def test_mo_36_a_final_move_is_a_strong_hit_with_no_dice():
    table = dying(Changed(id="bo", harm=1), true=-1)
    roll(table, "ada", "dying", MISS)
    table.answer("ada", "final_act")
    table.act("ada", "tend", who="bo")
    table.answer("bo", "saw")
    assert (table.outcome, table["bo"].harm, table["ada"].status) == ("strong_hit", 0, "dead")


def dead(*records):
    table = dying(*records)
    table.act("ada", "dying", dice=STRONG)
    table.answer("ada", "final_act")
    table.act("ada", "let_go")
    return table


@pytest.mark.parametrize(("answer", "status"), [("rest", "dead"), ("return", "present")])
def test_mo_36_mo_r27_a_return_can_be_refused(answer, status):
    table = dead()
    table.act(GM, "offer_return", who="ada", how="copied")
    table.answer("ada", answer)
    assert (table["ada"].status, bool(table["pack"].unmourned)) == (status, status == "dead")


def test_mo_37_mo_110_the_next_session_opens_with_the_wake_and_then_the_pulse():
    table = dead(HOME, Changed(id="bo", tide=2))
    table.act(GM, "end_session")
    table.answer("bo")
    table.answer("cy")
    table.act(GM, "open_session")
    assert (table.waiting_for, "Take the Pulse" in buttons(table, "bo")) == (["ada"], False)
    table.answer("ada", "A chair, always set")
    assert [(p.name, p.like) for p in table["pack"].places] == [
        ("Ada’s place", "A chair, always set")
    ]
    assert (table["bo"].tide, buttons(table, "bo")[0]) == (1, "Take the Pulse")
    assert table["pack"].unmourned == ()
