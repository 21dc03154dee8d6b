"""Several characters on one card or one turn board, each kept to their own part of it."""

import subprocess
import sys

import pytest

from astragal.rules.props import Note
from astragal.table import Reply
from astragal.web.screen import Screen
from tests.table.community import Community


@pytest.fixture
def c(each_database):
    community = Community(each_database(), characters=("imre", "ledger", "quill", "bram"))
    yield community
    community.table.database.close()


def answer(c, seat, *dice):
    (asked,) = (each for each in c.table.view(seat).questions if each.mine)
    c.send(seat, Reply(asked.id), dice)


def test_in_a_group_roll_each_is_shown_and_remembered_by_their_own_result(c):
    c.act(c.gm, "call_for_roll", who=["imre", "ledger"], stat="body")
    answer(c, c.ana, 87)
    answer(c, c.ben, 12)
    shown = Screen(c.table, c.ana).regions()
    assert "Be Reliable?" in shown["ask"]
    assert 'aria-label="87"' in shown["happening"]
    assert "Success" not in shown["happening"] + shown["ask"].partition("<form")[0]

    answer(c, c.ana)
    card = c.table.view(c.gm).story[-1]
    assert [line.whose for line in card.lines if line.tags] == ["imre"]
    c.act(c.gm, "end_session")
    (recap,) = (r for r in c.table.view(c.gm).records.values() if isinstance(r, Note))
    assert recap.text.splitlines()[-2:] == [
        "- **Imre Sato**, Call for a roll: Failure",
        f"- **{c['ledger'].name}**, Call for a roll: Success",
    ]


def test_a_latecomer_joins_her_own_side_and_aims_first_at_those_in_the_fight(c):
    def first_target():
        button = next(b for b in c.table.view(c.ana).buttons if b.action == "attack")
        form = c.table.preview(c.ana, "attack", "imre", button.inputs)
        return next(iter(next(b for b in form.inputs if b.name == "target").options))

    foes = [r.id for r in c.table.view(c.gm).records.values() if getattr(r, "foe", False)]
    foe = next(id for id in foes if id != first_target() and not c[id].hidden)
    c.act(c.gm, "start_fight", who=["ledger", foe])
    assert first_target() == foe
    c.act(c.ana, "check", dice=[12], stat="speed")
    groups = {turn.id: turn.group for turn in c["round-scene"].turns}
    assert groups == {"ledger": "Crew", "imre": "Crew", foe: "Foes"}


def test_a_worker_can_do_odds_without_loading_the_database():
    code = "import sys, astragal.table.dilemmas; sys.exit('sqlalchemy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
