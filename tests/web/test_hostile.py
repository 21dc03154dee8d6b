"""Markup in every field that takes text, on every page, as a real browser reads it."""

import json
from contextlib import closing, suppress
from random import Random
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from astragal import Refusal
from astragal.dice.sources import RandomDice
from astragal.rules.fields import fields_of, item_kinds
from astragal.rules.house import only_list
from astragal.rules.inputs import Text
from astragal.table import Act, Database, Lobby, Report, Table
from astragal.table.changes import labelled_fields
from astragal.table.common import OFFERED
from astragal.table.reckoning import never
from astragal.table.requests import Whisper, WriteNote
from astragal.testing import choosing
from tests.exchange.evenings import GAMES
from tests.web.browsing import LAPTOP, NAME, seated
from tests.web.test_routes import routes

# It would leave any kind of attribute or element, and fits the shortest field.
HOSTILE = """q" z=1 ' z=1></textarea></title><x-y>"""
READ_ALL = """async ([addresses, hostile]) => {
    const found = { read: 0, shown: 0, broken: [] };
    const look = (root, where) => {
        found.read += 1;
        found.shown += root.textContent.includes(hostile);
        for (const each of root.querySelectorAll("x-y, [z]")) found.broken.push(`${where} ${each.outerHTML}`);
    };
    look(document.documentElement, "the page");
    for (const address of addresses) {
        const reply = await fetch(address);
        if (!reply.headers.get("content-type")?.includes("html")) continue;
        const page = Object.assign(document.createElement("template"), { innerHTML: await reply.text() });
        look(page.content, address);
    }
    return found;
}"""  # noqa: E501


def texts_of(thing, fields):
    return [n for n, f in fields.items() if type(getattr(thing, n)) is str and f.choices is None]


def deface(table, game):
    """Gives the seats with their keys, and the queries that open what was written."""
    lobby, rules = Lobby(table), table.find_game(game)
    ready, queries = rules.ready, []
    gm, key = lobby.create(game, HOSTILE, ready.waiting, HOSTILE)
    view = table.view(gm, buttons=False)
    me = view.free_characters[0].id
    ana, her_key = lobby.join(view.invitation, HOSTILE, me)

    def act(action, actor=None, **inputs):
        with suppress(Refusal):
            return table.act(gm, Act(action, actor, inputs))

    for action in (*rules.actions, *OFFERED):
        if any(isinstance(each.input, Text) for each in action.parameters.values()):
            for actor in (me, None):
                with suppress(Refusal):
                    blanks = table.preview(gm, action.id, actor, reckon=never).inputs
                    given = {b.name: choosing.fill(b, Random(1)) for b in blanks}
                    given |= {b.name: HOSTILE for b in blanks if b.shape == "text"}
                    if act(action.id, actor, **{k: v for k, v in given.items() if v is not None}):
                        break
    records = table.view(gm, buttons=False).records
    for record in {type(r): r for r in (*records.values(), records[me])}.values():
        fields = labelled_fields(rules, record)
        for field in texts_of(record, fields):
            act("edit", record.id, field=field, value=HOSTILE)
        for field, kind in item_kinds(type(record)).items() if record.id == me else ():
            act("add_item", me, field=field, name=HOSTILE)
            for item in getattr(table.view(gm, cards=0, buttons=False).records[me], field)[-1:]:
                for its in texts_of(item, fields_of(kind)):
                    act("edit", me, field=field, item=item.key, its=its, value=HOSTILE)
                queries.append(("correct", {"record": me, "list": field, "item": item.key}))
    for each in [each for each in rules.tables if only_list(each)][:2]:
        row = getattr(each.usual, only_list(each))[0]
        for field in texts_of(row, fields_of(type(row))):
            changes = {"tables": {each.id: {row.key: {field: HOSTILE}}}}
            act("house_rules", changes=json.dumps(changes))
        queries.append(("house", {"table": each.id}))
    table.act(ana, WriteNote(HOSTILE, HOSTILE, public=True))
    table.act(ana, Whisper(gm.id, HOSTILE))
    table.act(ana, Act("roll", inputs={"notation": f"d6 # {HOSTILE}"}))
    post = table.act(ana, Act("post", me, {"text": f"{HOSTILE} [a](http://a.test/{HOSTILE})"}))
    table.act(ana, Report(post, HOSTILE))
    note = next(r.id for r in table.view(ana).records.values() if getattr(r, "keeper", 0) == ana.id)
    given = {"action": post, "record": me, "character": me, "note": note, "q": HOSTILE}
    paths = [p for method, p in routes("seat", "staff") if method == "GET" and p.count("{") == 1]
    # The rest are the same in every game.
    paths = [p for p in paths if game == "mommyship" or p.endswith(("correct", "print", "fight"))]
    queries += [(path.removeprefix("/seat/{seat}").strip("/"), given) for path in paths]
    return {gm.id: key, ana.id: her_key}, view.invitation, [each for each in queries if each[0]]


@pytest.mark.parametrize("game", GAMES)
def test_hostile_text_stays_text(group, tmp_path, game):
    with closing(Database(tmp_path / "table.sqlite")) as database:
        keys, code, queries = deface(Table(database, RandomDice(1)), game)
    page, site = group.device(LAPTOP), group.host_link.partition("/host")[0]
    for place, (seat, key) in enumerate(keys.items()):
        cookie = {"name": f"astragal_seat_{seat}", "value": key, "domain": NAME, "path": "/"}
        page.context.add_cookies([cookie])
        page.goto(f"{site}/seat/{seat}?cards=200")
        expect(seated(page).locator("#story")).to_contain_text(HOSTILE)
        assert HOSTILE in page.title()
        more = [f"/seat/{seat}/{path}?{urlencode(given)}" for path, given in queries]
        said = urlencode({"code": HOSTILE, "name": HOSTILE})
        more = (
            [m for m in more if "/print" in m]
            if place
            else [*more, "/", f"/join/{code}?{said}", f"/join?{said}"]
        )
        found = page.evaluate(READ_ALL, [more, HOSTILE])
        assert found["broken"] == []
        assert found["shown"] >= (2 if place else 6)
