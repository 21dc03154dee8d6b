"""The published schema, records from earlier versions, and damaged ones."""

import json
from base64 import b64encode
from functools import cache, reduce
from io import BytesIO
from operator import getitem
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from PIL import Image

from astragal import Refusal
from astragal.exchange.campaigns import import_campaign
from astragal.exchange.exports import campaign_file, character_file, seat_file
from astragal.exchange.json_schema import json_schema
from astragal.exchange.opening import open_export
from astragal.rules.game import find_game
from astragal.rules.props import Countdown
from astragal.table import Act, Lobby
from tests.exchange.evenings import GAMES, asked, exported, new_table

HERE = Path(__file__).parent
PUBLISHED = (HERE.parents[1] / "docs" / "export.schema.json").read_text(encoding="utf-8")


def test_the_published_schema_is_current():
    assert json_schema() == PUBLISHED, "Run scripts/write_schema.py; a new key needs a new format."


@pytest.mark.parametrize("game", GAMES)
def test_real_exports_fit_the_schema(game):
    evening, published = asked(game), Draft202012Validator(json.loads(PUBLISHED))
    ana = evening.seats[1]
    sheet = json.loads(character_file(evening.table, ana, ana.characters[0]).data)
    for data in (exported(game), seat_file(evening.table, ana, "json").data):
        published.validate(json.loads(data))
    published.validate(sheet)
    assert not published.is_valid(sheet | {"version": 2})

    detailed = Draft202012Validator(json.loads(json_schema(find_game(game))))
    detailed.validate(sheet)
    assert not detailed.is_valid(sheet | {"character": sheet["character"] | {"name": 3}})


def test_old_records_go_through_their_upgraders_wherever_they_stand(monkeypatch):
    table = new_table()
    gm, _ = Lobby(table).create("d6", "Old")
    made = table.act(gm, Act("add_clock", inputs={"name": "Doom", "size": 6}))
    data = campaign_file(table, gm.campaign).data
    assert data.count(b'"countdown/1"') == 2

    class Doom(Countdown, tag="countdown/2", frozen=True, kw_only=True):
        segments: int = 0

        @classmethod
        def upgrade(cls, data, version):
            return data | {"segments": data["size"]}

    monkeypatch.setitem(find_game("d6").codec.kinds, "countdown", Doom)
    later = new_table("later")
    import_campaign(later, open_export(data))
    assert campaign_file(later, gm.campaign).data.count(b'"segments":6') == 2
    assert not later.undo_preview(gm, made).conflicts
    with pytest.raises(Refusal, match="not as version 1 wrote it"):
        open_export(data.replace(b',"size":6', b""))


def test_the_character_in_the_manual_opens():
    manual = (HERE.parents[1] / "docs" / "your-data.md").read_text(encoding="utf-8")
    example = manual.partition("```json")[2].partition("```")[0]
    assert open_export(example.encode()).character.strength == 2


def webp(size):
    Image.new("1", size).save(out := BytesIO(), "WEBP")
    return [
        {
            "id": "a" * 32,
            "seat": sound()["seats"][0]["id"],
            "data": b64encode(out.getvalue()).decode(),
        }
    ]


@cache
def sound():
    return json.loads(exported("d6"))


def place_of(id):
    return next(index for index, record in enumerate(sound()["records"]) if record["id"] == id)


GONE = object()
# Each is a path, what is put there, and the words of the refusal.
DAMAGE = [
    ("format", "other", "not an Astragal export"),
    ("version", 2, "format 2, from a newer Astragal"),
    ("version", "1", "At version"),
    ("kind", "seat", "one seat’s copy"),
    ("game", "chess", "“chess”, which is not installed"),
    ("name", "", "name is empty"),
    ("created", "yesterday", "not a time"),
    ("log.1.at", "2030-01-31T19:30:00", "not a time with its zone"),
    ("log", GONE, "no “log”"),
    ("log", [], "log is empty"),
    ("sets", [], "did you mean seats"),
    ("seats.0.gm", False, "not the GM’s"),
    ("seats.1.gm", True, r"seats\[1\].*cannot be the GM’s"),
    ("seats.1.id", "a; Path=/", "not an id"),
    ("seats.2.name", "ANA", "Two have the name"),
    ("seats.2.characters", ["osric"], "Two have the character"),
    ("records.@osric.strength", 21, r"records\[\d+\].*no higher than 20"),
    ("records.@osric.strength", 1.5, r"\.strength of the export: It is a decimal"),
    ("records.@osric.type", "member", "with its version"),
    ("records.@osric.type", "member/9", "newer Astragal"),
    ("records.@osric.type", "membr/1", "did you mean member"),
    ("records.@osric.id", "yara", "Two have the id"),
    ("records.@osric.notes", "x" * 4001, "shorten it to 4000"),
    ("records.@osric.notes", "\0", "u0000"),
    ("records.@osric.scene", "nowhere", "no scene “nowhere”"),
    ("records.@osric.portrait", "../x", "not a picture’s id"),
    ("records.@osric.effects", [{"kind": "cursed"}], "no condition “cursed”"),
    ("records.@rulings", GONE, "“rulings” is missing"),
    ("records.@scene.hidden", True, "first scene must be open"),
    ("log.1.number", 1, r"log\[1\].*out of order"),
    ("log.1.seat", "nobody", "no seat “nobody”"),
    ("log.1.undoes", "nothing", "no earlier action"),
    ("log.1.events", [], "has not begun"),
    ("log.1.events.1.audiance", {}, "did you mean audience"),
    ("log.1.events.2.after.strength", 21, r"log\[1\].events\[2\].after.*no higher"),
    ("log.1.events.2.after.id", "yara", "two different records"),
    ("log.1.events.2", {"type": "change"}, "has no record"),
    ("paused.0.run.asked", [], "asks no question"),
    ("paused.0.run.root", "nothing", "no action “nothing”"),
    ("deadlines.0.due", "2030-13-01T00:00:00+00:00", "not a time"),
    ("deadlines.0.question", "none", "no open question"),
    ("pictures", lambda: webp((1601, 1)), "over 1600 pixels"),
    ("pictures", lambda: [webp((1, 1))[0] | {"data": "AAAA"}], "not a whole WebP"),
]


@pytest.mark.parametrize(("path", "value", "words"), DAMAGE, ids=[each[0] for each in DAMAGE])
def test_a_damaged_file_is_refused_before_any_database_is_touched(path, value, words):
    data = json.loads(exported("d6"))
    *above, last = (
        place_of(step[1:]) if step[0] == "@" else int(step) if step.isdigit() else step
        for step in path.split(".")
    )
    holder = reduce(getitem, above, data)
    if value is GONE:
        del holder[last]
    else:
        holder[last] = value() if callable(value) else value
    with pytest.raises(Refusal, match=words):
        open_export(json.dumps(data).encode())


def test_a_file_that_another_program_has_saved_again_is_the_same():
    again = json.dumps(json.loads(exported("d6"), parse_int=float), indent=4, sort_keys=True)
    assert '"strength": 3.0' in again
    again = again.replace("T12:00:00+00:00", " 17:30:00+05:30").replace("+00:00", ".000Z")
    saved = again.replace("\n", "\r\n").encode("utf-16")
    assert open_export(saved) == open_export(exported("d6"))


def test_the_sixth_game_needs_nothing_more(skerry):
    table, other = new_table(), new_table("other")
    gm, _ = Lobby(table).try_it("skerry")
    data = campaign_file(table, gm.campaign).data
    import_campaign(other, open_export(data))
    assert campaign_file(other, gm.campaign).data == data
