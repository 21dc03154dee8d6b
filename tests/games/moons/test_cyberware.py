import pytest

from astragal.errors import Refusal
from astragal.games.moons.implants import SAMPLES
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
)
from tests.games.playing import GM


def fitted(*samples, **sheet):
    return pack(implants=tuple(map(implant, samples)), **sheet)


def states(table):
    return [each.state for each in table["ada"].implants]


@pytest.mark.parametrize(
    ("rating", "works"),
    [
        ("skin", [True, False, False, False]),
        ("fur", [True, True, False, True]),
        ("bone", [True, True, True, True]),
    ],
)
def test_mo_103_mo_r23_a_rating_sets_the_forms_and_the_red_counts_as_fur(rating, works):
    shapes = [Changed(form=form) for form in ("skin", "fur", "beast")]
    shapes.append(Changed(form="beast", red=True))
    assert [who.works(implant("weave", rating=rating)) for who in shapes] == works


def test_mo_108_mo_101_the_ten_samples_have_the_books_ratings_and_add_to_no_roll():
    assert "".join(design.rating[0] for design in SAMPLES.values()) == "sfbbfbfssb"
    table = fitted(*SAMPLES, form="skin")
    moves = ("unleash", "read_the_room", "sway", "jack_in", "stand_between")
    assert [dice_for(table, move)[4:] for move in moves] == ["− 1", "− 1", "+ 0", "+ 1", "+ 0"]


@pytest.mark.parametrize(
    ("deal", "terms", "claims", "flaws", "troubles"),
    [
        ("leased", "leased", 1, "Loud", []),
        ("owned", "owned", 0, "Loud", []),
        ("paid_for", "owned", 1, "Loud", []),
        ("secondhand", "owned", 0, "Loud, itches", []),
        ("stolen", "owned", 0, "Loud", ["hunted"]),
        ("unlocked", "unlocked", 1, "Loud", []),
        ("tampered", "unlocked", 0, "Loud, itches", []),
    ],
)
def test_mo_104_mo_105_terms(deal, terms, claims, flaws, troubles):
    table = pack()
    table.act("ada", "get_implant", model="neural_jack", deal=deal, who="Bo", flaw="itches")
    (got,) = table["ada"].implants
    assert (got.terms, held(table, "bo", "ada"), got.flaws) == (terms, claims, flaws)
    assert conditions(table["ada"]) == troubles


def test_mo_105_terms_that_need_a_name_or_a_new_flaw_say_so():
    with pytest.raises(Refusal, match="give their name"):
        pack().act("ada", "get_implant", model="weave", deal="paid_for")
    with pytest.raises(Refusal, match="besides “Loud”"):
        pack().act("ada", "get_implant", model="neural_jack", deal="secondhand", flaw="loud")


def test_mo_108_mo_105_a_samples_maker_has_a_hand_on_it_only_on_its_usual_terms():
    initials = ["".join(terms[0] for terms in each.usual_terms) for each in SAMPLES.values()]
    assert initials == ["l", "l", "lu", "o", "ou", "u", "l", "l", "l", "l"]
    for model, deal in (("breather_lining", "unlocked"), ("voice_box", "leased")):
        with pytest.raises(Refusal, match="give their name"):
            pack().act("ada", "get_implant", model=model, deal=deal)


def test_mo_104_mo_41_leases_stop_at_the_cap_and_removal_clears_only_its_own():
    table = pack(claim("clerk"))
    for model in ("weave", "med_pump", "ration_chip"):
        table.act("ada", "get_implant", model=model, who="Clerk")
    assert held(table, "clerk", "ada") == 3
    table.act("ada", "remove_implant", implant="weave")
    assert (held(table, "clerk", "ada"), "clerk-ada" in table) == (2, True)


def test_mo_103_a_damaged_implant_can_be_repaired_and_a_destroyed_one_cannot():
    broken = implant("weave", state="damaged"), implant("voice_box", state="destroyed")
    table = pack(implants=broken, form="skin")
    assert table["ada"].armor() == 0
    table.act("ada", "mend_implant", implant="weave")
    assert table["ada"].armor() == 1
    with pytest.raises(Refusal):
        table.act("ada", "mend_implant", implant="voice_box")


@pytest.mark.parametrize(
    ("dice", "lining", "harm"),
    [(STRONG, "working", 0), (COSTLY, "damaged", 1), (MISS, "damaged", 1)],
)
def test_mo_106_mo_30_a_hurried_shift_tears_what_is_not_rated_past_armor(dice, lining, harm):
    table = fitted("breather_lining", "weave", form="skin")
    roll(table, "ada", "shift_under_pressure", dice, form="fur", hurt=1)
    assert (states(table), table["ada"].harm) == ([lining, "working"], harm)


def test_mo_106_a_pump_that_has_given_its_dose_still_tears():
    table = fitted("med_pump", form="skin", harm=1)
    table.act("ada", "take_a_dose")
    roll(table, "ada", "shift_under_pressure", MISS, form="fur")
    assert states(table) == ["damaged"]


def test_mo_106_an_implant_that_is_already_offline_does_not_tear():
    table = fitted("breather_lining", "weave", "voice_box")
    roll(table, "ada", "shift_under_pressure", MISS, form="beast")
    assert states(table) == ["working", "damaged", "working"]


@pytest.mark.parametrize(("dice", "state"), [(STRONG, "working"), (MISS, "damaged")])
def test_mo_106_mo_18_a_packmates_jack_in_makes_one_shift_safe(dice, state):
    table = fitted("weave")
    roll(table, "bo", "jack_in", dice, powering_down="ada")
    roll(table, "ada", "shift_under_pressure", MISS, form="beast")
    assert (states(table), table["ada"].has("powered_down")) == ([state], False)


def test_mo_107_mo_104_tearing_one_out_takes_a_hit_with_fierce_or_wired():
    table = pack(wired=1)
    table.act("ada", "get_implant", model="reflex_wiring")
    with pytest.raises(Refusal, match="fierce or wired"):
        table.act("ada", "tear_out", implant="reflex_wiring", stat="true")
    roll(table, "ada", "tear_out", [3, 3], implant="reflex_wiring", stat="fierce")
    assert held(table, "Meridian Security", "ada") == 1
    roll(table, "ada", "tear_out", [3, 3], implant="reflex_wiring", stat="wired")
    assert (states(table), held(table, "Meridian Security", "ada")) == ([], 0)


@pytest.mark.parametrize(("form", "options"), [("fur", 6), ("beast", 5)])
def test_mo_108_mo_102_optics_add_a_question_while_they_work(form, options):
    table = fitted("compliance_optics", form=form)
    roll(table, "ada", "read_the_room", COSTLY)
    assert len(table.options("ada")) == options


def test_mo_108_mo_102_reflex_wiring_adds_a_protection_on_a_hit_only():
    table = fitted("reflex_wiring")
    roll(table, "ada", "unleash", MISS)
    assert table.waiting_for == []
    table.act("ada", "unleash", dice=STRONG)
    assert (table.waiting_for, "Not protected" in table.told()) == ([], False)
    assert owed(table) == []
    roll(table, "ada", "unleash", COSTLY)
    assert table.question("ada").high == 2


def test_mo_108_mo_50_a_voice_box_speaks_in_beast():
    assert [fitted(*s, form="beast")["ada"].speaks for s in ((), ("voice_box",))] == [False, True]


def test_mo_108_mo_32_a_med_pump_treats_once_for_each_refill():
    table = fitted("med_pump", form="skin", harm=2)
    table.act("ada", "take_a_dose")
    with pytest.raises(Refusal):
        table.act("ada", "take_a_dose")
    table.act("ada", "mend_implant", implant="med_pump")
    table.act("ada", "take_a_dose")
    assert table["ada"].harm == 0


def test_mo_108_mo_51_an_inhibitor_leaves_you_stuck_and_caged_but_the_red_still_comes():
    table = fitted("inhibitor", tide=4)
    assert dice_for(table, "sway", condition=True) == "2d6 − 1"
    with pytest.raises(Refusal, match="Inhibitor"):
        table.act("ada", "shift", form="skin")
    table.act(GM, "raise_tide", who="ada")
    assert table["ada"].red
    table.act("ada", "remove_implant", implant="inhibitor")
    assert (table["ada"].stuck, dice_for(table, "sway", condition=True)) == ("", "2d6 + 0")
