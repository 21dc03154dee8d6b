"""The host's export, and the campaign that it becomes."""

import json
import re
from datetime import timedelta
from io import BytesIO

import pytest
from PIL import Image

from astragal import Refusal
from astragal.dice.sources import RandomDice
from astragal.exchange import campaigns
from astragal.exchange.campaigns import import_campaign
from astragal.exchange.exports import campaign_file, seat_file
from astragal.exchange.opening import open_export
from astragal.table import Act, Hide, Lobby, Moderate, Reply, Report, Revise, Rewind, Undo, to_json
from astragal.table.checking import faults_in
from astragal.table.passes import Passes
from astragal.table.reckoning import never
from astragal.table.requests import Portray, Whisper, WriteNote
from astragal.table.seats import hashed
from tests.exchange.evenings import GAMES, asked, exported, new_table, rows
from tests.table.community import Community

# Whatever lets someone in, or ties a seat to Discord. A new table must be exported or listed here.
LEFT_BEHIND = ("keys", "passes", "outlets", "deliveries", "codes", "forms")


def stored(table):
    found = rows(table, but=LEFT_BEHIND)
    found["campaigns"] = [(r.id, r.game, r.name, r.created) for r in found["campaigns"]]
    return found


def png(colour):
    Image.new("RGB", (40, 30), colour).save(out := BytesIO(), "PNG")
    return out.getvalue()


def undo_everything_in(evening, action):
    conflicts = evening.table.undo_preview(evening.gm, action).conflicts
    choices = {conflict.id: "restore" for conflict in conflicts}
    evening.table.act(evening.gm, Undo(action, choices, key="undo"))


@pytest.mark.parametrize("game", GAMES)
def test_in_an_empty_database_it_plays_on_as_the_original_does(game):
    original = asked(game)
    asking = original.view.questions[0].action
    copy = original.moved_to(new_table("other"))
    assert stored(copy.table) == stored(original.table)
    assert stored(copy.table)["paused"]
    assert copy.exported() == original.exported()
    for evening in (original, copy):
        for _ in range(4):
            evening.go()
        before = rows(evening.table)["records"]
        undo_everything_in(evening, asking)
        assert evening.table.card(evening.gm, asking).undone
        assert rows(evening.table)["records"] != before
    assert stored(copy.table) == stored(original.table)


def without_ids(data):
    """New ids are made from a seat's, so a copy's differ. Each becomes its place in line."""
    places = {}
    return re.sub(
        rb"\b[0-9a-f]{12}\b", lambda id: b"%d" % places.setdefault(id[0], len(places)), data
    )


@pytest.mark.parametrize("game", GAMES)
def test_beside_the_original_it_plays_on_alike_and_apart(game):
    original = asked(game)
    asking, before = original.view.questions[0].action, original.exported()
    copy = original.moved_to(original.table)
    assert not {seat.id for seat in copy.seats} & {seat.id for seat in original.seats}
    seen = []
    for evening in (copy, original):
        assert original.exported() == before
        evening.table.dice = RandomDice(1)
        evening.go()
        undo_everything_in(evening, asking)
        files = (json.loads(seat_file(evening.table, seat, "json").data) for seat in evening.seats)
        seen.append([without_ids(to_json(file | {"name": ""})) for file in files])
    assert seen[0] == seen[1]
    names = sorted(listed.name for listed in Lobby(original.table).campaigns())
    assert names[1] == f"{names[0]} (copy)"


@pytest.fixture
def c(tmp_path):
    """A community with something in every table that is exported."""
    c = Community(tmp_path / "table.sqlite")
    c.setting(answer_hours=24)
    c.scene = c.open(c.ana, private=True)
    c.send(c.ana, Whisper(c.ben.id, "Between us"))
    c.send(c.ben, WriteNote("Diary", "Only mine", c.table.add_picture(c.ben, png("red"), False)))
    c.send(c.ana, Portray("tam", c.table.add_picture(c.ana, png("blue"), True)))
    post = c.say(c.cy, "First words")
    c.send(c.cy, Revise(post, "Second words"))
    c.send(c.sam, Hide(post))
    c.send(c.ana, Report(c.say(c.cy, "Rude"), "It is rude"))
    c.table.mark_read(c.ben, post)
    c.send(c.ana, Moderate(c.cy.id, "block"))
    c.send(c.gm, Moderate(c.cy.id, "ban"))
    c.act(c.ana, "add_boundary", topic="Spiders")
    c.act(c.gm, "loosen_boundary", which="spiders")
    c.act(c.gm, "keep_foe", actor=next(r.id for r in records(c) if getattr(r, "foe", False)))
    return c


def records(c):
    return c.table.view(c.gm, buttons=False).records.values()


def moved(c, table=None):
    table = table or new_table()
    data = campaign_file(c.table, c.gm.campaign).data
    return table, Lobby(table).seats_of(import_campaign(table, open_export(data)).id)


def test_every_row_arrives(c):
    table, _ = moved(c)
    assert all(stored(c.table).values())
    assert stored(table) == stored(c.table)


def test_a_deadline_still_falls_due(c):
    table, seats = moved(c)
    for hours, open in ((23, True), (25, False)):
        table.clock = lambda hours=hours: c.now + timedelta(hours=hours)
        table.expire()
        assert any("Spiders" in q.prompt for q in table.questions(seats[0], never)) == open


def test_in_a_copy_each_secret_stays_with_its_seat(c):
    table, seats = moved(c, c.table)
    sees = {
        seat.name: [word for word in ("Between us", "Only mine", "The hold") if word in text]
        for seat in seats
        if not seat.banned
        for text in [seat_file(table, seat, "json").data.decode()]
    }
    assert sees == {
        "Warden": ["The hold"],
        "Ana": ["Between us", "The hold"],
        "Ben": ["Between us", "Only mine"],
        "Sam": ["The hold"],
    }
    assert (seats[1].blocked, seats[1].narrates) == ((seats[3].id,), (c.scene,))


def test_it_lets_no_one_in_and_the_host_lets_everyone_back(c):
    _, key = Lobby(c.table).join(c.code, "Dee")
    host, link = Lobby(c.table).new_host_key(), Passes(c.table).link(c.ana)
    text = campaign_file(c.table, c.gm.campaign).data.decode()
    assert not any(way in text or hashed(way) in text for way in (key, host, link, c.code))

    table, seats = moved(c)
    lobby, passes = Lobby(table), Passes(table)
    assert not any(rows(table)[name] for name in LEFT_BEHIND)
    gm, _ = lobby.recover_gm(c.gm.campaign)
    invitation = lobby.invitation(table.view(gm, buttons=False).invitation)
    assert [seat.name for seat in invitation.returning] == ["Ana", "Ben", "Sam", "Dee"]
    knock = passes.knock(gm.campaign, seats[1].id)
    passes.answer(gm, seats[1].id, passes.number_of(knock), let_in=True)
    assert lobby.seat_for(knock).characters == ("tam",)


def test_what_is_struck_is_in_no_export(c):
    def edit(scene, field, value):
        return c.act(c.gm, "edit", scene, "tam", field=field, value=value)

    line = c.say(c.ana, "Fine")
    post = c.say(c.ben, "XXpost")
    c.send(c.ben, Revise(post, "XXrevised"))
    c.send(c.ana, Report(post, "Too far"))
    c.send(c.ana, Report(post, undo=True))
    c.send(c.gm, Reply(c.queue(c.gm)[-1].id, "done"))
    c.send(c.ana, Report(post, undo=True))
    renamed = c.act(c.gm, "edit", None, "bram", field="name", value="XXname")
    c.send(c.gm, Undo(c.send(c.gm, Undo(renamed))))
    edit(None, "notes", "XXnotes")
    edit(None, "credits", "77")
    c.act(c.gm, "add_item", None, "tam", field="gear", name="XXgear")
    c.act(c.gm, "add_clock", name="XXclock")
    c.send(c.ben, Portray("ledger", picture := c.table.add_picture(c.ben, png("green"), True)))
    c.act(c.ana, "say", c.scene, text="Elsewhere")
    # Another scene changes the same sheet meanwhile, so its entry holds a copy of those words.
    c.send(c.gm, Undo(c.send(c.gm, Undo(edit(c.scene, "stress", "7")))))
    assert campaign_file(c.table, c.gm.campaign).data.count(b"XX") > 20
    rewind = c.send(c.gm, Rewind(line, strike=True))

    files = [campaign_file(c.table, c.gm.campaign).data]
    for seat in (c.gm, c.ben, c.sam):
        files += (seat_file(c.table, seat, format).data for format in ("json", "md", "html", "csv"))
    assert [re.findall(rb".{0,60}XX\w+", file) for file in files] == [[]] * len(files)
    assert picture.encode() not in files[0]

    table, seats = moved(c)
    assert faults_in(table, seats[0].campaign) == []
    assert table.view(seats[0], buttons=False).records == {r.id: r for r in records(c)}
    assert [card.lines for card in table.view(seats[0], buttons=False).story] == [
        card.lines for card in c.table.view(c.gm, buttons=False).story
    ]
    assert faults_in(table, c.gm.campaign) == []
    assert campaign_file(table, c.gm.campaign).data == files[0]
    with pytest.raises(Refusal, match="Only play can be undone"):
        table.act(seats[0], Undo(rewind))
    c.send(c.gm, Undo(rewind))
    assert b"XXrevised" in campaign_file(c.table, c.gm.campaign).data


def test_a_log_adds_up_when_a_strike_covers_part_of_an_earlier_rewind(c):
    first = c.say(c.ana, "Fine")
    kept = c.act(c.gm, "edit", None, "tam", field="stress", value="9")
    c.act(c.gm, "edit", None, "tam", field="name", value="XXname")
    c.act(c.gm, "add_clock", name="XXclock")
    c.act(c.gm, "edit", None, "bram", field="stress", value="8")
    c.act(c.gm, "edit", c.scene, "bram", field="notes", value="Elsewhere")
    c.send(c.gm, Rewind(first))
    c.send(c.gm, Rewind(kept, strike=True))
    assert b"XX" not in campaign_file(c.table, c.gm.campaign).data
    table, seats = moved(c)
    assert faults_in(table, seats[0].campaign) == []
    assert table.card(seats[0], kept).undone


def test_a_record_that_was_changed_by_hand_is_told_in_the_story():
    data, table = json.loads(exported("d6")), new_table("other")
    next(record for record in data["records"] if record["id"] == "osric")["strength"] = 4
    listed = import_campaign(table, open_export(json.dumps(data).encode()))
    card = table.view(Lobby(table).gm_of(listed.id), buttons=False).story[-1]
    assert (card.title, card.gist) == ("Changed in the file", "Osric: Strength 3 → 4")
    assert faults_in(table, listed.id) == []


def test_a_failure_at_the_last_moment_changes_nothing(monkeypatch):
    table, file = new_table("other"), open_export(exported("d6"))
    gm, _ = Lobby(table).try_it("d6")
    table.act(gm, Act("say", inputs={"text": "Hello"}))
    before = rows(table)
    monkeypatch.setattr(campaigns, "view", lambda *_: 1 / 0)
    with pytest.raises(Refusal, match="do not fit together"):
        import_campaign(table, file)
    assert rows(table) == before
