import pytest

from astragal.errors import Refusal
from astragal.games.moons import GAME
from astragal.games.moons.creation import CREATION
from astragal.games.moons.home import Pack
from astragal.games.moons.sheet import Changed, MoonsRulings
from astragal.rules.context import Records
from tests.games.moons.tables import buttons, held, pack
from tests.games.playing import ready_characters

STATS = ("fierce", "keen", "sly", "wired", "true")
LIFE = {"fur": "Gray", "origin": "A bunk", "dependant": "Mum", "leash": "A song", "scar": "Knee"}
MOVES = {
    "luna": ["forest", "old_words"],
    "io": ["burn_hotter", "somebody_has_to"],
    "europa": ["thin_walls", "cold_storage"],
    "callisto": ["seen_worse", "still_standing"],
}


def drafted(moon="luna", *records, sketches=False):
    table = pack(CREATION.draft("new"), *records)
    if sketches:
        table.edit("rulings", sketches=True)
    table.act("new", "pick_names", name="Pip")
    table.act("new", "pick_moon", moon=moon)
    table.act("new", "pick_anima", anima="rat")
    if moon in MOVES:
        table.act("new", "pick_moves")
        table.answer("new", MOVES[moon])
    table.act("new", "describe_life", **LIFE, old_scar="Burn" * (moon == "callisto"))
    return table


def joined(moon):
    table = drafted(moon)
    table.act("new", "finish")
    table.act("new", "join_the_pack", confidant="bo")
    return table


@pytest.mark.parametrize(
    ("moon", "stats", "gift"),
    [
        ("luna", [0, 2, 1, -1, 1], "deep_roots"),
        ("io", [2, 1, 0, -1, 1], "furnace_heart"),
        ("europa", [-1, 1, 1, 2, 0], "permafrost"),
        ("callisto", [1, 0, -1, 1, 2], "load_bearing"),
    ],
)
def test_mo_46_mo_48_mo_59_mo_65_mo_71_mo_78_a_moon_gives_stats_a_gift_and_two_moves(
    moon, stats, gift
):
    table = drafted(moon)
    table.act("new", "finish")
    new = table["new"]
    assert [getattr(new, stat) for stat in STATS] == stats
    assert set(new.abilities) == {gift, *MOVES[moon], "rat"}
    assert (new.status, new.harm, new.tide, new.xp, new.id_name) == ("present", 0, 0, 0, "Pip")
    assert new.tells and new.question


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"fierce": 2}, r"yours are \+2, \+2, \+1, \+1, −1"),
        ({"abilities": "burn_hotter"}, "Burn Hotter: not of your Moon"),
        ({"abilities": "long_memory"}, "gift and two"),
        ({"abilities": "deep_roots"}, "gift and two"),
        ({"abilities": "bear"}, "2 Anima moves"),
        ({"leash": ""}, "blank: leash"),
        ({"xp": 1}, "no Tide, XP"),
    ],
)
def test_mo_46_mo_47_mo_48_an_illegal_draft_is_refused_unless_the_world_allows_it(change, why):
    table = drafted()
    table.edit("new", **change)
    with pytest.raises(Refusal, match=why):
        table.act("new", "finish")
    table.act("new", "allow")
    assert table["new"].status == "present"


def test_mo_47_the_five_numbers_go_in_any_order():
    table = drafted()
    table.act("new", "pick_stats", fierce=-1, keen=0, sly=1, wired=1, true=2)
    table.act("new", "finish")
    assert table["new"].true == 2


def test_mo_78_mo_r29_callisto_starts_with_two_scars_in_all():
    table = drafted("callisto")
    table.act("new", "describe_life", **LIFE)
    with pytest.raises(Refusal, match="2 scars, and have 1"):
        table.act("new", "finish")


def test_mo_48_mo_104_one_implant_at_most_whose_terms_wait_for_the_finish():
    table = drafted()
    for model in ("ration_chip", "med_pump"):
        table.act("new", "pick_implant", model=model)
    with pytest.raises(Refusal, match="1 implant at most"):
        table.act("new", "finish")
    table.act("new", "drop_implant", implant="med_pump")
    table.act("new", "finish")
    assert (held(table, "The Ledger", "new"), held(table, "The clinic", "new")) == (1, 0)


def test_mo_76_europa_keeps_a_second_implant_secret_until_it_is_revealed():
    table = drafted("europa")
    table.act("new", "pick_implant", model="weave", deal="owned")
    before = table.view("bo").story
    table.act("new", "leave_unwritten")
    assert table.view("bo").story == before
    table.act("new", "finish")
    assert str(table.view("bo").records["new"].unwritten) == "?"
    table.act("new", "reveal_implant", model="voice_box", deal="unlocked")
    assert (len(table["new"].implants), held(table, "Quiet Hands", "new")) == (2, 1)
    with pytest.raises(Refusal, match="no unwritten"):
        table.act("new", "reveal_implant", model="weave")


def test_mo_76_an_unwritten_implant_is_never_a_third():
    table = drafted("europa")
    table.act("new", "leave_unwritten")
    for model in ("weave", "neural_jack"):
        table.act("new", "pick_implant", model=model, deal="owned")
    table.act("new", "finish")
    assert not table["new"].unwritten


def test_mo_49_mo_59_luna_holds_a_claim_over_every_packmate():
    table = joined("luna")
    assert [held(table, "new", who) for who in ("ada", "bo", "cy", "clerk")] == [1, 1, 1, 0]
    assert (held(table, "bo", "new"), "Join the pack" in buttons(table, "ada")) == (1, False)
    with pytest.raises(Refusal, match="have your starting Claims"):
        table.act("new", "join_the_pack", confidant="bo")


def test_mo_59_luna_holds_one_over_a_packmate_who_is_away_too():
    table = drafted("luna", Changed(id="cy", status="away"))
    table.act("new", "finish")
    table.act("new", "join_the_pack", confidant="bo")
    assert held(table, "new", "cy") == 1


def test_mo_65_two_different_witnesses_hold_claims_over_io():
    table = joined("io")
    table.answer("new", "bo")
    assert "bo" not in table.options("new")
    table.answer("new", "new")
    table.answer("new", "A foreman")
    assert (held(table, "bo", "new"), held(table, "A foreman", "new")) == (2, 1)


def test_mo_71_europa_holds_two_claims_over_a_stranger():
    table = joined("europa")
    table.answer("new", "An auditor")
    assert held(table, "new", "An auditor") == 2


def test_mo_78_callisto_holds_one_claim_and_gives_one():
    table = joined("callisto")
    table.answer("new", "clerk")
    table.answer("new", "cy")
    assert (held(table, "new", "clerk"), held(table, "cy", "new")) == (1, 1)
    assert "whether Clerk knows that Pip survived" in table.told()


def test_mo_84_mo_r27_a_sketch_needs_the_house_rule_and_writes_its_own_moves():
    with pytest.raises(Refusal, match="no moon “moonless”"):
        drafted("moonless")
    table = drafted("moonless", sketches=True)
    table.edit("rulings", sketches=False)
    with pytest.raises(Refusal, match="only a sketch"):
        table.act("new", "finish")
    table.edit("rulings", sketches=True)
    table.act("new", "write_starting_move", name="Stowaway", text="Hide aboard", helps="sway")
    table.act("new", "finish")
    assert table.preview("new", "sway", using=["own:Stowaway"]).dice == "2d6 + 2"


@pytest.mark.parametrize("who", ready_characters("moons"), ids=lambda who: who.id)
def test_mo_46_mo_47_mo_48_the_ready_characters_are_legal(who):
    """They are met in mid-story, with some Tide and harm."""
    world = Records(GAME, {"rulings": MoonsRulings(), "pack": Pack()}, "")
    assert list(CREATION.problems(world, who.having(tide=0, harm=0))) == []
