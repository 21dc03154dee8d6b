import pytest

from astragal.errors import Refusal
from astragal.games.moons.items import OwnMove
from astragal.games.moons.sheet import Changed
from tests.games.moons.tables import HOME, buttons, claim, dice_for, pack
from tests.games.playing import GM

IO = {"moon": "io", "abilities": ("furnace_heart", "burn_hotter", "somebody_has_to", "fox")}
QUESTIONS = ("held", "shown", "wanted", "provided", "crossed")


@pytest.mark.parametrize(("yeses", "xp"), [(0, 0), (1, 1), (2, 2), (5, 2)])
def test_mo_113_mo_04_group_xp_stops_at_two_then_crossroads_then_the_check_in(yeses, xp):
    table = pack()
    table.act(GM, "end_session", **dict.fromkeys(QUESTIONS[5 - yeses :], True))
    assert "Check in" not in table.told()
    for who, answer in (("ada", "yes"), ("bo", "no"), ("cy", None)):
        table.answer(who, answer)
    assert [table[who].xp for who in ("ada", "bo", "cy")] == [xp + 1, xp, xp]
    assert "Check in" in table.card().lines[-1].text
    with pytest.raises(Refusal, match="No session is open"):
        table.act(GM, "end_session")


def test_mo_112_mo_113_mo_r29_spare_xp_carries_over_and_the_advance_can_wait():
    table = pack(xp=4, advances=1, earned=3)
    table.act(GM, "end_session", held=True, shown=True)
    assert (table["ada"].xp, table["ada"].advances, table["ada"].earned) == (1, 2, 4)


def test_mo_114_mo_33_a_stat_rises_three_times_to_three_at_most_and_may_bring_a_scar():
    table = pack(advances=5, earned=5, fierce=2)
    table.act("ada", "raise_stat", stat="fierce", scar="A stiff knee")
    with pytest.raises(Refusal, match="keen"):
        table.act("ada", "raise_stat", stat="fierce")
    for _ in range(2):
        table.act("ada", "raise_stat", stat="sly")
    with pytest.raises(Refusal, match="only 3 times"):
        table.act("ada", "raise_stat", stat="keen")
    ada = table["ada"]
    assert (ada.fierce, ada.sly, ada.advances, ada.earned, len(ada.scars)) == (3, 2, 2, 5, 1)


def test_mo_114_no_advance_is_offered_or_taken_without_one_to_spend():
    table = pack()
    assert "Raise a stat" not in buttons(table, "ada")
    with pytest.raises(Refusal, match="no advance"):
        table.act("ada", "raise_stat", stat="keen")


@pytest.mark.parametrize(
    ("action", "inputs"),
    [
        ("another_tide_box", {}),
        ("second_anima_move", {"name": "Nose", "text": "Smell a lie"}),
        ("bring_an_asset", {"asset": "A tug"}),
    ],
)
def test_mo_114_the_rest_are_taken_once(action, inputs):
    table = pack(HOME, advances=2)
    table.act("ada", action, **inputs)
    ada = table["ada"]
    assert ada.tide_boxes - 5 + len(ada.own_moves) + len(table["territory"].assets) == 1
    with pytest.raises(Refusal, match="only once"):
        table.act("ada", action, **inputs)


def test_mo_114_your_own_moons_moves_can_be_learned_until_none_is_left():
    table = pack(advances=3, moon="io", abilities=("furnace_heart", "burn_hotter"))
    for move in ("somebody_has_to", "hand_on_the_leash"):
        table.act("ada", "learn_move", move=move)
    with pytest.raises(Refusal, match="no move left"):
        table.act("ada", "learn_move", move="forest")
    assert (len(table["ada"].abilities), table["ada"].advances) == (4, 1)


def test_mo_115_mo_r27_mo_113_another_moons_move_costs_two_once_for_each_and_is_a_rite():
    table = pack(advances=5, **IO)
    table.act("ada", "walk_between_moons", move="deep_roots")
    with pytest.raises(Refusal, match="permafrost"):
        table.act("ada", "walk_between_moons", move="forest")
    table.act("ada", "walk_between_moons", move="thin_walls")
    with pytest.raises(Refusal, match="costs 2 advances; you have 1"):
        table.act("ada", "walk_between_moons", move="seen_worse")
    assert "Deep Roots" in buttons(table, "ada")
    ending = next(call for call in table.view().calls if call.action == "end_session")
    assert ending.start == {"held": True}


def test_mo_115_mo_r27_the_moonless_walk_for_one_and_write_their_own():
    table = pack(advances=2, moon="moonless")
    table.act("ada", "walk_between_moons", move="forest")
    table.act("ada", "write_moon_move", name="Drifter", text="Know a port", helps="source_it")
    assert table["ada"].advances == 0
    assert dice_for(table, "source_it", using=["own:Drifter"]) == "2d6 + 1"


@pytest.mark.parametrize(
    ("action", "inputs"), [("change_moon", {"moon": "luna"}), ("retire", {"how": "stay"})]
)
def test_mo_116_these_need_five_advances_earned(action, inputs):
    with pytest.raises(Refusal, match="5 advances earned; you have 4"):
        pack(advances=4, earned=4, **IO).act("ada", action, **inputs)


def test_mo_116_a_new_moon_brings_its_gift_and_red_and_two_moves_each_way():
    table = pack(advances=1, earned=5, fierce=2, **IO)
    with pytest.raises(Refusal, match="two at most"):
        table.act("ada", "change_moon", moon="luna", keep=IO["abilities"][:3])
    table.act("ada", "change_moon", moon="luna", keep=["burn_hotter"])
    with pytest.raises(Refusal, match="from 0 to 2"):
        table.answer("ada", ["forest", "old_words", "long_memory"])
    table.answer("ada", ["forest", "old_words"])
    ada = table["ada"]
    assert set(ada.abilities) == {"burn_hotter", "fox", "deep_roots", "forest", "old_words"}
    assert (ada.playbook.red, ada.fierce, ada.advances) == ("The wolf in the story", 2, 0)


def test_mo_116_mo_r27_a_sketchs_written_moves_are_swapped_like_any_others():
    written = (*(OwnMove(name=name, source="moon") for name in "ABC"), OwnMove(name="Nose"))
    table = pack(advances=1, earned=5, moon="titan", own_moves=written)
    table.act("ada", "change_moon", moon="luna", keep=["own:A", "own:C"])
    assert [move.name for move in table["ada"].own_moves] == ["A", "C", "Nose"]


@pytest.mark.parametrize(("how", "places"), [("settle", 0), ("stay", 1)])
def test_mo_116_retiring_to_the_between_leaves_a_place(how, places):
    table = pack(advances=1, earned=5)
    table.act("ada", "retire", how=how)
    if places:
        table.answer("ada", "A lit window")
    assert (table["ada"].status, len(table["pack"].places)) == ("retired", places)


@pytest.mark.parametrize("move", ["sway", "hunt"])
def test_mo_116_mo_17_mo_23_one_who_has_settled_is_an_npc(move):
    table = pack(Changed(id="bo", status="retired"), claim("ada", "bo"), red=True)
    table.act("ada", move, against="bo", dice=[3, 3])
    table.answer("ada", "help:ada-bo")
    assert table.outcome == "costly_hit"
    table.act("ada", "promise", to="bo", price="Mind the bar", deadline="Ninth Night")
