import pytest

from astragal.errors import Refusal
from astragal.games.moons.items import Scar
from astragal.games.moons.sheet import Changed
from tests.games.moons.tables import (
    COSTLY,
    HOME,
    MISS,
    STRONG,
    buttons,
    claim,
    conditions,
    dice_for,
    held,
    owed,
    pack,
    roll,
    spend_nothing,
    troubled,
)
from tests.games.playing import GM


def knowing(*moves, records=(), **sheet):
    return pack(*records, abilities=moves, **sheet)


@pytest.mark.parametrize(
    ("gift", "stat", "nearby"),
    [
        ("deep_roots", "keen", "withers"),
        ("furnace_heart", "true", "air"),
        ("permafrost", "wired", "freezes or cracks"),
        ("load_bearing", "true", "strain"),
    ],
)
def test_mo_60_mo_66_mo_72_mo_79_each_gift_has_its_stat_and_its_nearby_cost(gift, stat, nearby):
    table = knowing(gift, **{stat: 1})
    assert dice_for(table, gift) == "2d6 + 1"
    roll(table, "ada", gift, COSTLY)
    table.answer("ada", "nearby")
    assert nearby in table.told()
    with pytest.raises(Refusal, match="Bo does not have"):
        table.act("bo", gift)


@pytest.mark.parametrize(("cost", "harm", "tide"), [("harm", 1, 0), ("tide", 0, 1)])
def test_mo_r18_mo_30_a_gifts_wound_ignores_armor(cost, harm, tide):
    table = knowing("permafrost", gear_armor=2)
    roll(table, "ada", "permafrost", COSTLY)
    table.answer("ada", cost)
    assert (table["ada"].harm, table["ada"].tide, table.waiting_for) == (harm, tide, [])


# Luna


def test_mo_60_deep_roots_heals_an_injury_once_until_something_changes():
    table = knowing("deep_roots", records=[Changed(id="bo", harm=3, form="skin")])
    roll(table, "ada", "deep_roots", COSTLY, heals="bo")
    table.answer("ada", "nearby")
    assert (table["bo"].harm, len(table["bo"].scars)) == (2, 1)
    for again in ("deep_roots", "close_a_wound"):
        with pytest.raises(Refusal, match="must change"):
            table.act("ada", again, heals="bo")
    table.act("ada", "close_a_wound", heals="bo", changed=True)
    table.act(GM, "deal_harm", who="bo", amount=1)
    roll(table, "ada", "deep_roots", MISS, heals="bo")
    assert table["bo"].harm == 2


@pytest.mark.parametrize(("harm", "scars"), [(2, 0), (3, 1)])
def test_mo_60_mo_33_your_own_wound_closes_before_the_gift_takes_its_price(harm, scars):
    table = knowing("deep_roots", harm=harm)
    roll(table, "ada", "deep_roots", [4, 5], heals="ada")
    table.answer("ada", "harm")
    assert (table["ada"].harm, len(table["ada"].scars)) == (harm, scars)


@pytest.mark.parametrize(
    ("dice", "ada", "bo", "xp"), [(STRONG, 1, 1, 0), (COSTLY, 3, 1, 0), (MISS, 2, 2, 1)]
)
def test_mo_61_mo_110_the_old_words_come_on_top_of_the_rite(dice, ada, bo, xp):
    table = knowing("old_words", tide=3, records=[Changed(id="bo", tide=3)])
    roll(table, "ada", "old_words", dice, rite="homecoming", company=["bo"])
    assert (table["ada"].tide, table["bo"].tide, table["ada"].xp) == (ada, bo, xp)
    assert owed(table) == ["Hard move: Ada"] * xp


@pytest.mark.parametrize(("safe", "red"), [(True, False), (False, True)])
def test_mo_61_mo_r29_the_rite_eases_the_leader_before_the_words_cost_tide(safe, red):
    table = knowing("old_words", tide=4)
    roll(table, "ada", "old_words", COSTLY, rite="homecoming", company=[], safe=safe)
    assert table["ada"].red == red


@pytest.mark.parametrize("tell", [False, True])
def test_mo_62_long_memory_comes_once_a_session(tell):
    table = knowing("long_memory")
    table.act("ada", "long_memory", name="Kestrel", knows="Her old ship", tell=tell)
    assert (held(table, "ada", "Kestrel"), held(table, "Kestrel", "ada")) == (1, tell)
    with pytest.raises(Refusal, match="this session"):
        table.act("ada", "long_memory", name="Marcus", knows="His debts")


def test_mo_63_ilse_leads_the_pack_to_the_forest_and_back():
    table = knowing("forest")
    table.act("ada", "enter_the_forest", company=["bo"])
    assert (table.waiting_for, table["bo"].across, table["cy"].across) == ([], 1, 0)
    assert "Everything carried comes too" in table.told()
    table.act("ada", "cross_over", company=["bo"])
    table.answer("bo")
    table.answer("ada", dice=COSTLY)
    spend_nothing(table)
    assert set(table.options("ada")) == {"noticed", "gear"}
    table.answer("ada", "noticed")
    assert "Bo comes out where they went in" in table.told()
    assert (table["bo"].across, table["bo"].effects) == (0, ())


@pytest.mark.parametrize(
    ("moon", "red", "protection"),
    [
        ("luna", "wolf in the story", "growing things"),
        ("io", "Starving", "keeps the air in"),
        ("europa", "larder", "alive"),
        ("callisto", "stay down", "knows the pack"),
        ("phobos", "charge", "runners"),
        ("deimos", "stalk", "warned"),
        ("ganymede", "feeds the pack", "eaten with you"),
        ("titan", "face", "trail"),
        ("enceladus", "mother", "would kill you"),
        ("triton", "challenge", "throat"),
        ("charon", "jackal", "door"),
        ("moonless", "animal", "not pursue"),
    ],
)
def test_mo_64_mo_70_mo_77_mo_83_mo_84_each_moon_has_its_red(moon, red, protection):
    table = pack(moon=moon, tide=3)
    table.act("ada", "call_the_red")
    assert red in table.told()
    assert protection in table.question("ada").options[-1].label


@pytest.mark.parametrize(
    ("moon", "can", "questions"),
    [
        ("luna", "panels", 3),
        ("io", "metal", 3),
        ("europa", "brittle", 3),
        ("callisto", "bulkhead", 4),
    ],
)
def test_mo_53_a_drafted_moons_red_comes_with_its_powers_and_questions(moon, can, questions):
    table = pack(moon=moon, tide=3)
    table.act("ada", "call_the_red")
    assert (can in table.told(), table.told().count("?")) == (True, questions)


# Io


def test_mo_66_mo_118_furnace_heart_may_take_the_territorys_air():
    table = knowing("furnace_heart", records=[HOME])
    roll(table, "ada", "furnace_heart", COSTLY)
    table.answer("ada", "nearby")
    table.answer(GM, "tick")
    assert [need.marked for need in table["territory"].needs] == [1, 3]


def test_mo_67_mo_53_hand_on_the_leash_calls_at_any_tide_with_one_more_protection():
    called, forced = knowing("hand_on_the_leash"), knowing("hand_on_the_leash", tide=4)
    called.act("ada", "call_the_red")
    forced.act(GM, "raise_tide", who="ada")
    assert [table.question("ada").high for table in (called, forced)] == [4, 3]


def test_mo_69_somebody_has_to_trades_tide_for_harm_only_when_standing_between():
    table = knowing("somebody_has_to", tide=3)
    table.act(GM, "deal_harm", who="ada", amount=2)
    assert (table.waiting_for, table["ada"].harm) == ([], 1)
    roll(table, "ada", "stand_between", COSTLY)
    table.answer("ada", "harm")
    table.answer("ada", "tide")
    assert (table["ada"].harm, table["ada"].tide) == (1, 4)


@pytest.mark.parametrize(("move", "harm", "tide"), [("stand_between", 1, 1), ("unleash", 2, 0)])
def test_mo_69_mo_11_somebody_has_to_meets_the_worlds_harm_on_a_miss(move, harm, tide):
    table = knowing("somebody_has_to")
    roll(table, "ada", move, MISS)
    table.act(GM, "world_move", who="ada", cost="worse_harm")
    if table.waiting_for:
        table.answer("ada", "tide")
    assert (table["ada"].harm, table["ada"].tide) == (harm, tide)


def test_mo_69_mo_89_mo_r22_armor_then_somebody_has_to_then_nine_lives():
    table = knowing("cat", "somebody_has_to", tide=4)
    table.act(GM, "deal_harm", who="ada", amount=4, kinds=["shielding"])
    assert table.question("ada").options[-1].label == "Take 3 harm"
    table.answer("ada", "tide")
    assert table.question("ada").options[-1].label == "Take 2 harm"
    table.answer("ada", "harm")
    assert (table["ada"].harm, table["ada"].red) == (2, True)


def test_mo_70_ios_red_picks_a_hunger():
    table = pack(moon="io", tide=3)
    table.act("ada", "call_the_red")
    table.answer("ada", ["memory", "moon", "unseen"])
    assert set(table.options("ada")) == {"fight", "matters", "out"}
    table.answer("ada", "out")
    assert table["ada"].hunger == "a way out"


# Europa


@pytest.mark.parametrize(("dice", "picks"), [(STRONG, 4), (COSTLY, 1), (MISS, 1)])
def test_mo_73_under_the_ice_adds_a_question_and_a_pick_on_a_strong_hit(dice, picks):
    table = knowing("under_the_ice")
    roll(table, "ada", "read_the_room", dice)
    assert "concealed" in table.options("ada")
    assert (table.question("ada").high or 1) == picks


def test_mo_73_mo_74_mo_r19_sable_reads_the_records_and_asks_the_clerk():
    table = knowing(
        "under_the_ice", "cold_storage", records=[claim("ada", "clerk"), claim("ada", "bo")]
    )
    roll(table, "ada", "read_the_room", COSTLY)
    table.answer("ada", "concealed")
    table.act("ada", "ask", claim="ada-clerk")
    assert ("lets slip" in table.told(), held(table, "ada", "clerk")) == (True, 0)
    table.act("ada", "ask", claim="ada-bo")
    table.answer("bo", "answer")
    assert "lets slip" not in table.told()


def test_mo_74_mo_41_cold_storage_raises_only_its_owners_cap():
    table = knowing("cold_storage", records=[claim("ada", "clerk", 3), claim("clerk", "ada", 3)])
    for _ in range(2):
        table.act(GM, "give_claim", holder="ada", target="clerk", reason="More", count=2)
    table.act("ada", "propose_claim", holder="clerk", target="ada", reason="More")
    assert (held(table, "ada", "clerk"), held(table, "clerk", "ada")) == (6, 3)


@pytest.mark.parametrize(("catch", "noticed"), [("trace", True), ("wake", True), ("brief", False)])
def test_mo_75_thin_walls_jacks_in_from_beast_and_may_be_singled_out(catch, noticed):
    table = knowing("thin_walls", form="beast")
    roll(table, "ada", "jack_in", COSTLY)
    table.answer(GM, catch)
    assert ("may now know Ada" in table.told()) == noticed


def test_mo_77_without_memory_the_larder_is_lost():
    table = pack(moon="europa", red=True)
    table.act("ada", "sate_the_red")
    table.answer("ada", "fur")
    assert "cannot remember where the larder is" in table.told()


# Callisto


def test_mo_80_mo_22_mo_30_still_standing_refuses_a_red_that_a_ride_brought():
    table = knowing("still_standing", "bear", tide=5, gear_armor=3)
    table.act("ada", "sway", dice=[1, 3])
    table.answer("ada", "reroll_1", dice=[6])
    table.answer("ada", "refuse")
    assert (table["ada"].tide, table["ada"].harm, table["ada"].red) == (5, 1, False)
    table.act(GM, "raise_tide", who="ada")
    table.answer("ada", "red")
    assert (table["ada"].tide, table["ada"].harm, table["ada"].red) == (6, 1, True)


def test_mo_80_mo_35_holding_it_in_while_broken_is_dying():
    table = knowing("still_standing", tide=4, harm=3)
    table.act(GM, "raise_tide", who="ada")
    table.answer("ada", "refuse")
    assert "Dying" in buttons(table, "ada")


def test_mo_81_oriol_tells_dagny_about_the_hatch():
    dagny = Changed(id="bo", tide=2, effects=troubled("alone"))
    table = knowing("where_it_came_from", tide=1, scars=(Scar(name="Burn"),), records=[dagny])
    table.act("ada", "where_it_came_from", scar="Burn", who="bo")
    table.answer("bo", "tide")
    assert (table["ada"].tide, table["bo"].tide, conditions(table["bo"])) == (0, 1, ["alone"])
    assert held(table, "bo", "ada") == 1


def test_mo_82_seen_worse_lifts_the_first_roll_at_it():
    table = knowing("seen_worse")
    table.act("ada", "seen_worse", who=["bo"])
    sway = next(button for button in table.view("bo").buttons if button.action == "sway")
    assert (sway.note, sway.start) == ("Sly +1 in Fur", {"using": ["seen_worse"]})
    table.act("bo", "hunt", dice=STRONG)
    roll(table, "bo", "sway", [3, 3], using=["seen_worse"])
    assert table.outcome == "costly_hit"
    for who in ("bo", "cy"):
        with pytest.raises(Refusal, match="seen_worse"):
            table.act(who, "sway", using=["seen_worse"])


def test_mo_83_mo_30_mo_35_mo_r28_callistos_red_holds_harm_off_until_after_waking():
    table = pack(moon="callisto", red=True, harm=1)
    table.act(GM, "deal_harm", who="ada", amount=3)
    table.act(GM, "deal_harm", who="ada", amount=3, kinds=["silver"])
    table.act("ada", "sate_the_red")
    assert (table["ada"].harm, table["ada"].banked) == (1, 4)
    table.answer("ada", "fur")
    assert (table["ada"].harm, table["ada"].banked) == (4, 0)
    assert "Ada is Dying" in table.told()


def test_mo_84_the_world_names_a_moonless_reds_need():
    table = pack(moon="moonless", tide=3)
    table.act("ada", "call_the_red")
    table.answer("ada", ["memory", "moon", "unseen"])
    table.answer("ada", "children")
    table.answer(GM, "den")
    ada = table["ada"]
    assert (ada.hunger, ada.protections[-1].name) == ("a den", "It will not pursue children")
