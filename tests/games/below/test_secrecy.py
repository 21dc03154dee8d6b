"""BE-R19: twin campaigns, alike but for Jun's Tell, send her player the same bytes."""

from functools import partial

import pytest

from astragal.errors import Refusal
from astragal.games.below import GAME
from astragal.rules.play import short_id
from astragal.table import Act, Reply, Undo, to_json
from astragal.table.reckoning import at_once
from astragal.testing.sitting import GM, Move, Sitting
from astragal.web.screen import Screen

READY = {record.id: record for record in GAME.ready.records}
HOURLY = READY["knocking"].having(schedule="hour", dice=1)
BEAST = READY["knocking"].having(corruption=5, ki=3, dice=1)
EXPOSE = {"locus": "knocking", "who": ["jun"]}


def act(seat, action, key, faces=(), actor=None, **inputs):
    return Move(seat, Act(action, actor, inputs, key=key), faces=tuple(faces))


def sent_to(sitting, name, with_forms):
    """The view, the whole page, every form behind a button, and what each probe is refused with."""
    table, seat = sitting.table, sitting.seats[name]
    view, screen = table.view(seat), Screen(table, seat, reckon=at_once)
    regions = screen.regions()
    sent = {"view": to_json(view), **regions}
    shell = {"waiting": screen.waiting(), "links": [], "qr": "", "tab": "", "unread": None}
    sent["page"] = screen.render("table.html", regions=regions, **shell)
    probes = {
        "search": partial(table.search, seat, "Jun"),
        "unread": partial(table.unread, seat, None, 50),
        "scenes": partial(table.scenes, seat),
    }
    for button in view.buttons if with_forms else ():
        inputs = button.inputs | ({"target": "petra"} if "attack" in button.action else {})
        probes[f"form {button.action}"] = partial(table.preview, seat, button.action, name, inputs)
    secret = short_id(sitting.gm.id, "secret")
    probes["undo preview"] = partial(table.undo_preview, seat, secret)
    probes["burn form"] = partial(table.preview, seat, "burn_corruption", name, {})
    for request in (
        Act("burn_corruption", name, key="probe"),
        Act("disentangle", name, {"who": "jun"}, key="probe"),
        Act("edit", name, {"field": "corruption", "value": "x"}, key="probe"),
        Act("edit", "knocking", {"field": "dice", "value": "1"}, key="probe"),
        Undo(secret, key="probe"),
    ):
        probes[repr(request)] = partial(table.act, seat, request)
    for what, probe in probes.items():
        try:
            sent[what] = to_json(probe())
        except Refusal as refusal:
            sent[what] = f"{type(refusal).__name__}: {refusal}"
    return sent


def campaign(moves, locus=None, with_forms=False):
    """What Jun's player has been sent after each step, Petra's last page, and the level by step."""
    sitting = Sitting(GAME)
    sitting.reset(READY | {"knocking": locus or READY["knocking"]})
    juns, levels, petras = [], [], []
    for move in moves:
        if callable(move):
            move = move(sitting)
        if move:
            sitting.play(move)
        juns.append(sent_to(sitting, "jun", with_forms and not juns))
        petras.append(
            Screen(sitting.table, sitting.seats["petra"], buttons=False, reckon=at_once).regions()
        )
        levels.append(sitting.records["jun"].corruption)
    return juns, petras, levels


def first_question(seat, answer):
    return lambda sitting: Move(seat, Reply(sitting.waiting[0][1].id, answer, key=f"{seat}-says"))


def undo_secret(sitting):
    return Move(GM, Undo(short_id(sitting.gm.id, "secret"), key="undo"))


EVENING = [
    act("jun", "check", "a", [4, 5], skill="Athletics"),
    act("jun", "adjust", "b", actor="jun", field="ki", by=-1),
    act(GM, "take_levels", "c", who=["jun"], levels=2),
    first_question("jun", 1),
    act(GM, "rest", "d", length="night", who=["jun"]),
    act(GM, "pass_time", "e", count=1, unit="days"),
]
NOTHING = [None]
# Each is the campaign with a Tell, its twin without, the locus, and Jun's level after each step.
TWINS = {
    "never exposed": (
        [act(GM, "expose_to", "secret", [9, 9, 9], **EXPOSE), *EVENING],
        [*NOTHING, *EVENING],
        None,
        [1, 1, 1, 1, 1, 1, 0],
    ),
    "exposed in vain": (
        [act(GM, "expose_to", "secret", [9, 9, 9], **EXPOSE), EVENING[0]],
        [act(GM, "expose_to", "secret", [1, 1, 1], **EXPOSE), EVENING[0]],
        None,
        [1, 1],
    ),
    "caught during a rest": (
        [
            act(GM, "expose_to", "secret", **EXPOSE),
            act(GM, "rest", "a", [9], length="short", who=["jun"]),
            act(GM, "get_away", "b", **EXPOSE),
        ],
        [*NOTHING, act(GM, "rest", "a", length="short", who=["jun"]), *NOTHING],
        HOURLY,
        [0, 1, 1],
    ),
    "while the GM is asked": (
        [act(GM, "expose_to", "secret", [1], **EXPOSE), first_question(GM, [1]), undo_secret],
        NOTHING * 3,
        BEAST,
        [0, 1, 0],
    ),
    "corrected by hand": (
        [act(GM, "edit", "secret", actor="jun", field="corruption", value="1"), EVENING[-1]],
        [*NOTHING, EVENING[-1]],
        None,
        [1, 0],
    ),
}


@pytest.mark.parametrize("twin", TWINS)
def test_be_r19_be_81_a_tell_shows_to_everyone_but_its_own_player(twin):
    with_tell, without, locus, expected = TWINS[twin]
    juns, petras, levels = campaign(with_tell, locus, twin == "never exposed")
    clean_juns, clean_petras, clean_levels = campaign(without, locus, twin == "never exposed")
    assert (levels, set(clean_levels)) == (expected, {0})
    assert juns == clean_juns
    for level, page, clean_page in zip(levels, petras, clean_petras, strict=True):
        assert ("Their player does not know" in page["others"]) == bool(level)
        assert "Their player does not know" not in "".join(clean_page.values())


def test_be_r19_the_same_comparison_sees_the_second_level():
    once = act(GM, "expose_to", "secret", [9, 9, 9], **EXPOSE)
    (*_, pulled), _, _ = campaign([once, act(GM, "expose_to", "again", [9, 9, 9], **EXPOSE)])
    (*_, told), _, _ = campaign([once])
    assert {"view", "page", "top", "story", "burn form"} <= {
        k for k in told if told[k] != pulled[k]
    }


def test_be_82_the_other_players_learn_the_tell_and_nothing_more_of_the_locus():
    moves = [act(GM, "expose_to", "secret", [9, 9, 9], **EXPOSE)]
    other = READY["knocking"].having(name="x", dice=2, way_in="x", pull="x", mark="x", cure="x")
    (_, (page,), _), (_, (twin,), _) = campaign(moves), campaign(moves, other)
    assert page == twin and "Taps out its rhythm" in page["story"]
