"""What every game's table has: standing answers, notes, pictures, whispers and ways back in."""

from datetime import timedelta
from io import BytesIO
from itertools import count

import pytest
from PIL import Image

from astragal.dice.sources import GivenDice, RandomDice
from astragal.errors import NotAllowed, NotFound, Refusal
from astragal.rules.props import Note
from astragal.table import (
    IN_MEMORY,
    Act,
    Database,
    Lobby,
    Moderate,
    Reply,
    Report,
    Rewind,
    Table,
    Take,
    Undo,
    to_json,
)
from astragal.table.passes import Passes
from astragal.table.pictures import redrawn
from astragal.table.reckoning import at_once
from astragal.table.requests import AskAgain, Overturn, Portray, Whisper, WriteNote
from astragal.table.scenes import scene_id
from astragal.web.screen import Screen
from tests.databases import rows_in
from tests.table.community import START, Community
from tests.toy_game.table import ToyTable


@pytest.fixture
def c(each_database):
    community = Community(each_database(), characters=("imre", "ledger", "quill", "bram"))
    yield community
    community.table.database.close()


def sent(c, seat):
    return to_json([c.table.view(seat), Screen(c.table, seat, reckon=at_once).regions()])


def notes(c, seat, scene=None):
    records = c.table.view(seat, scene, buttons=False).records.values()
    return {note.name: note for note in records if isinstance(note, Note)}


def png(size, **saving):
    out = BytesIO()
    Image.new("RGB", size, "red").save(out, saving.pop("format", "PNG"), **saving)
    return out.getvalue()


# Never holding up the table


def test_a_standing_answer_takes_the_default_until_it_is_withdrawn(c):
    def fail():
        c.act(c.ana, "check", dice=[87], stat="body")
        return c.table.questions(c.ana)

    (asked,) = fail()
    with pytest.raises(Refusal, match="Only a default"):
        c.send(c.ana, Reply(asked.id, "use", always=True))
    c.send(c.ana, Reply(asked.id, always=True))
    assert (fail(), c["imre"].stress) == ([], 9)
    assert not any(seat.standing for seat in c.table.view(c.gm).seats)

    ((key, _),) = c.table.view(c.ana).seat.standing
    c.send(c.ana, AskAgain(key))
    assert len(fail()) == 1


def test_only_a_bystanders_chance_to_step_in_passes_by_itself(each_database):
    c = Community(each_database(), "d6", ("osric", "yara", "hild", "tamsin"))
    c.setting(pass_seconds=10, answer_hours=0)
    c.act(c.ben, "hold", trigger="he moves")
    c.act(c.ana, "attack", target="hild")
    c.now += timedelta(seconds=10)
    c.table.dice = GivenDice([6, 1, 1])
    c.table.expire()
    assert [(q.prompt, q.due) for q in c.table.questions(c.gm)] == [("Resist Osric?", None)]
    c.table.database.close()


# Taking things back


@pytest.mark.parametrize(("face", "outcome", "stress"), [(87, "success", 2), (12, "failure", 3)])
def test_an_overturned_outcome_has_its_own_consequences_and_not_the_old_ones(
    c, face, outcome, stress
):
    action = c.act(c.ben, "check", dice=[face], stat="body")
    with pytest.raises(NotAllowed):
        c.send(c.sam, Overturn(action, outcome))
    c.table.dice = RandomDice(1)
    again = c.table.act(c.gm, Overturn(action, outcome))
    assert (c.table.card(c.cy, again).outcome, c["ledger"].stress) == (outcome, stress)
    assert c.table.card(c.cy, action).undone
    assert "The Warden overturns the result, and sets the dice to match." in c.story(c.cy)


def test_an_outcome_that_no_dice_give_is_refused_and_nothing_changes(c, monkeypatch):
    monkeypatch.setattr("astragal.table.overturning.TRIES", 50)
    c.act(c.gm, "edit", actor="ledger", field="body", value="0")
    action = c.act(c.ben, "check", dice=[87], stat="body")
    c.table.dice = RandomDice(1)
    with pytest.raises(Refusal, match="No dice were found"):
        c.table.act(c.gm, Overturn(action, "success"))
    assert (c.table.card(c.gm, action).undone, c["ledger"].stress) == (False, 3)


def test_a_player_asks_for_an_undo(c):
    action = c.act(c.ben, "check", dice=[87], stat="body")
    c.send(c.ben, Report(action, undo=True))
    (asked,) = c.table.questions(c.gm)
    assert (asked.prompt, asked.card) == ("Ben asks to undo Ledger’s Body Save.", action)


# Safety


def test_what_is_struck_can_be_neither_read_nor_found_until_that_is_undone(c):
    line = c.say(c.ana, "Fine")
    c.say(c.ben, "Too far")
    rewind = c.send(c.gm, Rewind(line, strike=True))
    assert not any(b"Too far" in sent(c, seat) for seat in (c.gm, c.ben))
    assert c.table.search(c.gm, "too far") == ([], False)
    c.send(c.gm, Undo(rewind))
    assert "Too far" in c.story(c.cy)


@pytest.mark.parametrize("rewound", [False, True])
def test_a_strike_covers_what_was_already_undone(c, rewound):
    line = c.say(c.ana, "Fine")
    post = c.say(c.ben, "Too far")
    undos = [c.send(c.gm, Undo(c.act(c.gm, "edit", actor="tam", field="name", value="Too far")))]
    undos += [c.send(c.gm, Rewind(line) if rewound else Undo(post))]
    assert b"Too far" in sent(c, c.cy)
    with pytest.raises(Refusal, match="Nothing below"):
        c.send(c.gm, Rewind(line))
    assert c.table.rewind_preview(c.gm, line).title == "2 later lines"
    records = c.table.view(c.gm).records

    strike = c.send(c.gm, Rewind(line, strike=True))
    assert not any(b"Too far" in sent(c, seat) for seat in (c.gm, c.ben))
    assert c.table.search(c.gm, "too far") == ([], False)
    for undo in undos:
        with pytest.raises(Refusal, match=r"no such action|has been struck"):
            c.send(c.gm, Undo(undo))
    c.send(c.gm, Undo(strike))
    assert c.table.card(c.cy, post).undone
    assert c.table.view(c.gm).records == records


@pytest.mark.parametrize("game", ["moons", "mommyship", "w5", "below", "d6"])
def test_the_same_safety_calls_from_two_seats_leave_the_same_rows_and_responses(game):
    def aftermath(caller):
        tokens = count()
        table = Table(Database(IN_MEMORY), token=lambda: str(next(tokens)), clock=lambda: START)
        gm, _ = Lobby(table).try_it(game)
        code, free = table.view(gm).invitation, table.view(gm).free_characters
        seats = [gm, *(Lobby(table).join(code, who.id, who.id)[0] for who in free[:3])]
        calls = {"halt": {}, "resume": {"how": "back_up"}, "add_boundary": {"topic": "Spiders"}}
        seen = []
        for action, inputs in calls.items():
            seen.append(table.act(seats[caller], Act(action, inputs=inputs, key=action)))
            seen += [
                to_json([table.view(s), Screen(table, s, reckon=at_once).regions()])
                for s in (gm, seats[3])
            ]
        return seen, rows_in(table.database)

    assert aftermath(1) == aftermath(2)


def test_a_line_is_loosened_only_if_everyone_agrees_and_a_newcomer_sees_it_first(c):
    def topics():
        return [(b.name, b.line) for b in Lobby(c.table).invitation(c.code).boundaries.topics]

    c.act(c.ana, "add_boundary", topic="Spiders")
    with pytest.raises(Refusal, match="takes everyone"):
        c.act(c.ben, "add_boundary", topic="spiders", kind="veil")
    for last, after in (("keep", True), ("loosen", False)):
        c.act(c.gm, "loosen_boundary", which="Spiders")
        for seat in (c.ana, c.ben, c.cy, c.sam):
            (asked,) = (q for q in c.table.questions(seat) if q.mine)
            c.send(seat, Reply(asked.id, last if seat is c.cy else "loosen"))
        assert topics() == [("Spiders", after)]


# Secrets of one's own


def test_a_whisper_and_a_private_note_send_no_byte_to_anyone_else(c):
    before = [sent(c, seat) for seat in (c.gm, c.sam, c.cy)]
    c.send(c.ana, Whisper(c.ben.id, "Trust no one"))
    c.send(c.ana, Whisper(c.ben.id, "2d6+1", roll=True), [6, 5])
    c.send(c.ana, WriteNote("Plan", "Run"))
    assert [sent(c, seat) for seat in (c.gm, c.sam, c.cy)] == before
    assert [card.lines[0].headline for card in c.table.view(c.ben).story[-2:]] == ["", "12"]
    assert (list(notes(c, c.ana)), notes(c, c.ben)) == (["Plan"], {})


def test_a_note_is_shared_and_only_its_keeper_or_the_gm_rewrites_it(c):
    c.send(c.ana, WriteNote("Map", "North"))
    id = notes(c, c.ana)["Map"].id
    c.send(c.ana, WriteNote("Map", "North", public=True, note=id))
    assert c.story(c.ben)[-1] == "Shares “Map”."
    for request in (WriteNote("Mine", note=id), WriteNote(note=id, delete=True)):
        with pytest.raises(NotAllowed):
            c.send(c.ben, request)
    c.send(c.sam, WriteNote(note=id, delete=True))
    assert notes(c, c.ana) == {}


def test_a_watcher_sees_only_what_is_public_and_can_only_call_for_safety():
    toy = ToyTable()
    tv, _ = Lobby(toy.table).watch(toy.table.view(toy.gm).invitation)
    toy.edit("ada", "dread", 2)
    assert toy.table.view(toy.bo).records["ada"].dread == 2
    assert to_json(toy.table.view(tv).records["ada"].dread) == b"null"
    for request in (Act("say", inputs={"text": "Hi"}), Take("new"), Whisper(toy.ada.id, "Hi")):
        with pytest.raises(NotAllowed):
            toy.send(tv, request)
    toy.act(tv, "halt")


# Preparing


def test_a_prepared_scene_is_secret_whole_and_comes_out_in_one_action(c):
    before = sent(c, c.ana)
    scene = scene_id(c.act(c.gm, "new_scene", name="The nest", prepared=True))
    c.act(c.gm, "add_character", scene, character="crawler", name="Queen")
    c.act(c.gm, "add_clock", scene, name="Hatching")
    c.send(c.gm, WriteNote("Egg chart", public=True, scene=scene))
    assert sent(c, c.ana) == before
    c.act(c.gm, "play_here", scene)
    view = c.table.view(c.ana)
    assert view.scene.name == "The nest"
    assert {"Queen", "Hatching", "Egg chart"} <= {record.title for record in view.records.values()}


def test_the_library_and_a_table_of_the_gms_own(c):
    c.act(c.gm, "edit", actor="crawler", field="combat", value="77")
    c.act(c.gm, "keep_foe", actor="crawler")
    c.act(c.gm, "remove", actor="crawler")
    c.act(c.gm, "add_character", character="Vent Crawler, from your library", name="Again")
    (again,) = (r for r in c.table.view(c.gm).records.values() if r.title == "Again")
    assert again.combat == 77

    with pytest.raises(Refusal, match="at least 2 rows"):
        c.send(c.gm, WriteNote("Noises", "A hum", table=True))
    c.send(c.gm, WriteNote("Noises", "A hum\n\nA knock\nA song", table=True))
    c.act(c.gm, "roll_on_table", dice=[2], table="Noises")
    assert c.table.view(c.ana).story[-1].lines[-1].headline == "A knock"
    assert b"A song" not in sent(c, c.ana)


def test_each_session_ends_in_a_recap_of_what_was_public_in_it(c):
    c.act(c.gm, "edit", actor="ledger", field="name", value="*Ledger*")
    c.act(c.ben, "check", dice=[87], stat="body")
    c.act(c.cy, "check", c.open(c.cy, private=True), dice=[11], stat="body")
    c.send(c.gm, Undo(c.act(c.cy, "check", dice=[12], stat="body")))
    c.act(c.gm, "end_session")
    assert notes(c, c.ana)["Recap of session 1"].text == (
        "Scenes: Cryo bay, deck C.\n\n1 roll, by \\*Ledger\\*.\n\n"
        "- **\\*Ledger\\***, Body Save: Failure"
    )
    c.act(c.gm, "end_session")
    latest = Lobby(c.table).invitation(c.code).recap
    assert (latest.name, latest.text) == ("Recap of session 2", "Nothing happened in the open.")


# Pictures


def test_a_picture_is_redrawn_upright_and_small_with_nothing_else_in_it():
    exif = Image.Exif()
    exif[0x0112], exif[0x010E] = 6, "my home address"  # turned a quarter, and described
    photo = png((4000, 2000), format="JPEG", exif=exif) + b"<script>"
    for portrait, size in ((False, (800, 1600)), (True, (256, 256))):
        data = redrawn(photo, portrait)
        assert (Image.open(BytesIO(data)).format, Image.open(BytesIO(data)).size) == ("WEBP", size)
        assert b"address" not in data and b"script" not in data


def test_what_is_not_a_picture_or_is_too_big_is_refused():
    huge = BytesIO()
    Image.new("1", (8000, 8000)).save(huge, "PNG")
    for data, why in (
        (b"", "save it as one"),
        (b"<svg onload=x></svg>", "save it as one"),
        (png((99, 99))[:-40], "save it as one"),
        (png((9, 9), format="BMP"), "save it as one"),
        (huge.getvalue(), "megapixels"),
        (bytes(12_000_001), "over 12 MB"),
    ):
        with pytest.raises(Refusal, match=why):
            redrawn(data, False)


def test_a_portrait_is_for_ones_own_character(c):
    id = c.table.add_picture(c.ana, png((50, 80)), portrait=True)
    for request in (Portray("ledger", id), Portray("imre", "0" * 32)):
        with pytest.raises(Refusal):
            c.send(c.ana, request)
    c.send(c.ana, Portray("imre", id))
    assert c.table.picture(c.ben, c.table.view(c.ben).records["imre"].portrait)[8:12] == b"WEBP"


# Seats


def test_a_knock_opens_nothing_until_the_gm_lets_that_device_in(c):
    passes, lobby = Passes(c.table), Lobby(c.table)
    with pytest.raises(NotFound):
        passes.knock(c.gm.campaign, c.gm.id)
    key = passes.knock(c.gm.campaign, c.ana.id)
    (knock,) = c.table.knocks(c.gm)
    assert (knock.name, knock.number, c.table.knocks(c.sam)) == ("Ana", passes.number_of(key), [])
    for attempt in (
        lambda: lobby.seat_for(key),
        lambda: passes.spend(key),
        lambda: passes.answer(c.sam, knock.seat, knock.number, True),
        lambda: passes.answer(c.gm, knock.seat, "other", True),
    ):
        with pytest.raises(Refusal):
            attempt()
    passes.answer(c.gm, knock.seat, knock.number, True)
    assert lobby.seat_for(key).id == c.ana.id


def test_a_link_for_another_device_works_once_and_not_for_long(c):
    passes = Passes(c.table)
    link = passes.link(c.ana)
    assert Lobby(c.table).seat_for(passes.spend(link)[1]).id == c.ana.id
    late = passes.link(c.ben)
    c.now += timedelta(minutes=30)
    for each in (link, late):
        with pytest.raises(NotFound):
            passes.spend(each)


def test_the_gm_removes_a_seat_and_closes_the_door(c):
    lobby = Lobby(c.table)
    with pytest.raises(NotAllowed):
        c.send(c.sam, Moderate(c.ana.id, "remove"))
    c.send(c.gm, Moderate(c.ana.id, "remove"))
    with pytest.raises(NotAllowed):
        c.table.view(c.ana)
    lobby.join(c.code, "Ana", "imre")
    c.setting(door_closed=True)
    for attempt in (lambda: lobby.join(c.code, "Dee"), lambda: lobby.watch(c.code)):
        with pytest.raises(NotAllowed, match="no one new"):
            attempt()
    assert Passes(c.table).knock(c.gm.campaign, c.ben.id)


def test_an_odd_note_from_the_camera_does_not_spoil_a_picture():
    exif = Image.Exif()
    exif[0x112], exif[0x10F] = 6, "Camera"
    Image.new("RGB", (40, 20)).save(out := BytesIO(), "JPEG", exif=exif)
    # The maker's name, under the tag for a width.
    odd = out.getvalue().replace(b"\x01\x0f\x00\x02", b"\x01\x00\x00\x02")
    assert odd != out.getvalue()
    assert Image.open(BytesIO(redrawn(odd, False))).size == (20, 40)
