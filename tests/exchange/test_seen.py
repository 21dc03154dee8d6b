"""What a seat exports: no more than it may see, and with people's text kept as text."""

import csv
import io
import json
import re

import pytest
from markdown_it import MarkdownIt

from astragal.dice.sources import GivenDice
from astragal.exchange.characters import exportable
from astragal.exchange.exports import FORMATS, character_file, seat_file
from astragal.rules.fields import fields_of
from astragal.rules.game import find_game
from astragal.table import Act, Lobby, Undo
from astragal.table.markdown import parser
from astragal.table.requests import Portray, Whisper, WriteNote
from astragal.table.scenes import scene_id
from astragal.testing.ranges import neighbours
from tests.exchange.evenings import GAMES, new_table
from tests.exchange.test_campaigns import png


class Pair:
    def __init__(self, game="d6", records=None, name="Ana"):
        self.game, self.table = find_game(game), new_table()
        lobby = Lobby(self.table)
        self.gm, _ = lobby.create(game, "Test", records or self.game.ready.records)
        self.own, self.other = [c.id for c in self.game.ready.characters if not c.foe][:2]
        code = self.table.view(self.gm, buttons=False).invitation
        self.ana, self.ben = (
            lobby.join(code, name, self.own)[0],
            lobby.join(code, "Ben", self.other)[0],
        )

    def act(self, seat, action, scene=None, actor=None, dice=(), **inputs):
        self.table.dice = GivenDice(dice)
        return self.table.act(seat, Act(action, actor, inputs, scene, key=repr((action, inputs))))

    def text(self, format, seat=None):
        return seat_file(self.table, seat or self.ana, format).data.decode("utf-8-sig")

    def everything(self, seat, public=False):
        files = [seat_file(self.table, seat, format, public) for format in FORMATS]
        sheets = () if public else exportable(self.table, seat)
        return files + [character_file(self.table, seat, who.id) for who in sheets]


def with_other_secrets(pair):
    records = []
    for record in pair.game.ready.records:
        for name in fields_of(type(record)):
            if not record.shows(pair.ana.viewer, name):
                others = (record.having(**{name: value}) for value in neighbours(record, name))
                record = next((r for r in others if not r.shows(pair.ana.viewer, name)), record)
        records.append(record)
    assert tuple(records) != pair.game.ready.records
    return records


def plot(pair):
    gm, table = pair.gm, pair.table
    foe = next(who.id for who in pair.game.ready.characters if who.foe)
    table.act(gm, Undo(pair.act(gm, "roll_in_secret", notation="d6", dice=[3])))
    pair.act(gm, "add_character", character=foe, name="Lurker", hidden=True)
    lurker = next(who.id for who in exportable(table, gm) if who.hidden and who.name == "Lurker")
    table.act(gm, Portray(lurker, table.add_picture(gm, png("black"), True)))
    pair.act(gm, "keep_foe", actor=lurker)
    for how in ({"prepared": True}, {"private": True, "cast": [pair.other]}):
        scene = scene_id(pair.act(gm, "new_scene", name="Backstage", **how))
        pair.act(gm, "add_clock", scene, name=f"Doom {how}")
        pair.act(gm, "roll", scene, notation=f"d20 # {len(how)}", dice=[20])
    table.act(pair.ben, Whisper(gm.id, "Not for Ana"))
    table.act(
        pair.ben, WriteNote("Mine", "Private", table.add_picture(pair.ben, png("red"), False))
    )


@pytest.mark.parametrize("game", GAMES)
def test_twins_that_differ_only_in_secrets_export_the_same_bytes(game):
    plain = Pair(game)
    twin = Pair(game, with_other_secrets(plain))
    plot(twin)
    for pair in (plain, twin):
        pair.act(pair.ben, "roll", notation="2d6", dice=[2, 5])
    assert plain.everything(plain.ana) == twin.everything(twin.ana)
    for format in FORMATS:
        assert "Backstage" in twin.text(format, twin.gm)
    assert b"Backstage" not in b"".join(file.data for file in twin.everything(twin.gm, public=True))


def test_the_gm_exports_no_whisper_between_players_and_no_private_note():
    plain, twin = Pair(), Pair()
    twin.table.act(twin.ana, Whisper(twin.ben.id, "Not for the GM"))
    twin.table.act(twin.ana, WriteNote("Mine", "Private"))
    assert plain.everything(plain.gm) == twin.everything(twin.gm)


AWKWARD = [
    "<script>alert(1)</script>",
    "<img src=x onerror=alert(1)> &amp; &#60;b>",
    "![a](https://example.com/a.png) [b](javascript:alert(1))",
    "# Heading\n\nUnder\n===",
    "```\nnever <b>closed",
    "[x]: https://example.com\n\n[x] | a |\n|-|-|",
    "1\\. not a list \\* nor \\_this\\_\n\\- nor this\n10\\) nor this",
    "*Soft* and **loud**, ~~gone~~ `a<b` [there](https://example.com/?a=1&copy=2)",
    "> quoted\n> twice\n\n- one\n- two\n\n3. three",
]


def words(html):
    return re.sub(r"<[^>]*>", "", html).split()


@pytest.mark.parametrize("post", AWKWARD, ids=range(len(AWKWARD)))
def test_a_post_reads_as_it_did_at_the_table(post):
    pair = Pair(name="<b>*A*</b> #1")
    pair.act(pair.ana, "say", text=post)
    pair.act(pair.ben, "say", text="Last")
    lenient = MarkdownIt("commonmark", {"html": True}).enable(["table", "strikethrough"])
    shown = words(parser().render(post))
    for page in (lenient.render(pair.text("md")), pair.text("html").partition("<main>")[2]):
        after = page.rpartition("&lt;b&gt;*A*&lt;/b&gt; #1")[2]
        assert words(after) == [*shown, "Ben", "Last"]
        assert not re.search('<(script|img|table|h[1-6])|href="(?!https://example)', after)
        for kept in re.findall(r"<em>|<strong>|<li>|href=\"[^\"]*", parser().render(post)):
            assert kept in after


def test_the_page_needs_no_other_file():
    pair = Pair()
    picture = pair.table.add_picture(pair.gm, png("red"), False)
    pair.table.act(pair.gm, WriteNote("The map", "North is up", picture, public=True))
    page = pair.text("html")
    assert "North is up" in page
    assert [link[:23] for link in re.findall(r'(?:src=|href=|url\()"?([^" ]*)', page)] == [
        "data:image/webp;base64,"
    ]
    assert list(json.loads(pair.text("json"))["pictures"]) == [picture]


def test_each_throw_is_a_row():
    pair = Pair()
    pair.act(pair.ana, "roll", notation="4d6kh3-20", dice=[6, 5, 1, 3])
    pair.table.act(pair.gm, Undo(pair.act(pair.ana, "check", stat="strength", dice=[5])))
    first, second = csv.DictReader(io.StringIO(pair.text("csv")))
    wanted = {"player": "Ana", "dice": "4d6", "faces": "6, 5, 3", "dropped": "1", "result": "-6"}
    assert wanted.items() <= first.items()
    wanted = {"player": "Ana", "faces": "5", "final_outcome": "success", "undone": "true"}
    assert wanted.items() <= second.items()


@pytest.mark.parametrize("name", ["=1+1", "+A1", "-A1", "@SUM(1)", "x;=1+1", 'x; "=1', "\uff1d1+1"])
def test_no_cell_can_run_as_a_formula(name):
    pair = Pair(name=name)
    pair.act(pair.ana, "roll", notation=f"-d6+9 # {name}", dice=[4])
    for delimiter in ",;\t":
        cells = [
            c for row in csv.reader(io.StringIO(pair.text("csv")), delimiter=delimiter) for c in row
        ]
        assert not [cell for cell in cells if cell.lstrip(' "').startswith(tuple("=+-@\uff1d"))]
    assert name in pair.text("csv").replace("'", "").replace('""', '"')
