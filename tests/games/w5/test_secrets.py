"""Twin campaigns that differ only in a secret Difficulty send every player the same bytes."""

import pytest

from astragal.errors import Refusal
from astragal.games.w5 import GAME
from astragal.games.w5.extended import Task
from astragal.games.w5.inputs import SECRET
from astragal.rules import EVERYONE, Choice
from astragal.table import Act, Reply, to_json
from astragal.table.reckoning import at_once
from astragal.testing.sitting import GM, WATCHER, Move, Sitting
from astragal.web.screen import Screen

READY = {record.id: record for record in GAME.ready.records}
TABLE = {id: READY[id] for id in ("mara", "dez", "guard")} | {
    "mara": READY["mara"].having(strength=2, brawl=2, athletics=2, rage=2)
}
BRAWL = {"attribute": "strength", "skill": "brawl"}
TEST = {**BRAWL, "difficulty": SECRET}
CALL = {**BRAWL, "who": ["mara"]}
DIG = {"task": "dig", **BRAWL}
TWO_HITS, BRUTAL, BLANK, PAIR = (7, 4, 8, 3, 4, 5), (7, 8, 1, 2), (3, 4, 5, 3), (10, 10, 4, 4)

# The action, its inputs, the first dice of each move, and answers other than the default.
WAYS = {
    "a test": ("test", TEST, TWO_HITS, {}),
    "a reroll": ("test", TEST, TWO_HITS, {"willpower_reroll": [2, 4]}),
    "a Brutal failure": ("test", TEST, BRUTAL, {}),
    "a total failure": ("test", TEST, BLANK, {}),
    "a pair of tens": ("test", TEST, PAIR, {}),
    "teamwork": ("test", TEST | {"helpers": ["dez"]}, TWO_HITS, {}),
    "taking half": ("test", TEST | {"how": "half"}, (), {}),
    "no automatic win": ("test", TEST | {"how": "win"}, TWO_HITS, {"allow_shortcut": "roll"}),
    "a Willpower test": ("test", {"attribute": "willpower", "difficulty": SECRET}, TWO_HITS, {}),
    "a call": ("call_for_test", CALL, TWO_HITS, {"willpower_reroll": [2]}),
    "a call to take half": ("call_for_test", CALL, (), {"ready_to_roll": "half"}),
    "a Gift": ("use_gift", {"gift": "Read the Wind", "difficulty": SECRET}, TWO_HITS, {}),
    "a Rite": (
        "perform_rite",
        {"rite": "Rite of Clean Water", "others": ["dez"], "difficulty": SECRET},
        TWO_HITS,
        {},
    ),
    "a feat": ("feat_of_strength", {"feat": "smash", "difficulty": SECRET}, TWO_HITS, {}),
    "setting a task": ("set_task", {"name": "Dig", "goal": SECRET}, (), {}),
    "work at a task": ("work_at", DIG, TWO_HITS, {"willpower_reroll": [2]}),
    "no work at a task": ("work_at", DIG, BLANK, {}),
}


def received(sitting, name, act, action):
    """Its view as JSON, its page, the form, an undo's preview, and the refusal of a bad answer."""
    table, seat = sitting.table, sitting.seats[name]
    screen = Screen(table, seat, reckon=at_once)
    sent = [to_json(screen.view), repr(screen.regions()).encode()]
    asks = [
        lambda: table.preview(seat, act.action, act.actor, act.inputs if act.actor else {}),
        lambda: table.undo_preview(seat, action),
        *(lambda q=q: table.act(seat, Reply(q.id, {}, key="bad")) for q in screen.view.questions),
    ]
    for ask in asks:
        try:
            sent.append(to_json(ask()))
        except Refusal as refusal:
            sent.append(str(refusal).encode())
    return sent


@pytest.fixture(scope="module")
def sitting():
    return Sitting(GAME)


def play(sitting, way, difficulty):
    """What the roller and a watcher are sent after each move until the result is to be told, what
    the Storyteller sees by then, and what the roller is sent once it is told."""
    action, inputs, faces, answers = WAYS[way]
    sitting.reset(TABLE | {"dig": Task(id="dig", name="Dig", goal=max(2, difficulty), secret=True)})
    gms = GAME.action(action).by == "gm"
    secret = {"difficulty": difficulty} if action == "call_for_test" else {}
    act = Act(action, None if gms else "mara", inputs | secret, key="act")
    id = sitting.play(Move(GM if gms else "mara", act, faces=faces))
    answers = answers | {"secret_difficulty": difficulty, "secret_goal": max(2, difficulty)}
    sights, told = [], None
    while not told:
        sights.append([received(sitting, name, act, id) for name in ("mara", WATCHER)])
        gms_view = to_json(sitting.table.view(sitting.gm, buttons=False))
        if not sitting.waiting:
            break
        ((_, asked),) = sitting.waiting
        reply = Reply(asked.id, answers.get(asked.name), key=f"answer-{len(sights)}")
        sitting.play(Move(sitting.player_of(*asked.to), reply, faces=faces))
        if asked.name == "how_much_to_tell":
            told = received(sitting, "mara", act, id)
    return sights, gms_view, told


@pytest.mark.parametrize("way", WAYS)
def test_w5_06_w5_r20_nothing_that_a_player_receives_depends_on_a_secret_difficulty(sitting, way):
    easy, easy_gm, easy_told = play(sitting, way, 1)
    hard, hard_gm, hard_told = play(sitting, way, 9)
    assert easy == hard
    assert easy_gm != hard_gm
    if way != "setting a task":
        fails_either_way = WAYS[way][2] in (BRUTAL, BLANK)
        assert easy_told and (easy_told == hard_told) == fails_either_way


def test_w5_06_the_twins_take_every_action_that_can_have_a_secret_difficulty():
    def can(parameter):
        declared = parameter.input
        offers_it = isinstance(declared, Choice) and SECRET in declared.possible()
        return offers_it or declared.audience != EVERYONE or getattr(declared, "kind", None) is Task

    actions = {
        a.id for a in GAME.actions if a.by != "rules" and any(map(can, a.parameters.values()))
    }
    assert actions == {action for action, *_ in WAYS.values()}
