"""A walk of the app's own route table, with each kind of wrong key and another campaign's ids."""

import sqlite3
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest
from starlette.routing import Mount, WebSocketRoute
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from astragal.dice.sources import RandomDice
from astragal.rules.props import Note
from astragal.table import Act, Database, Lobby, Moderate, Table, Take, backups
from astragal.table.passes import Passes
from astragal.table.requests import Whisper, WriteNote
from astragal.table.scenes import scene_id
from astragal.table.taking import draft_id
from astragal.web import app as application
from astragal.web.doors import Doors
from astragal.web.gate import POLICY
from astragal.web.http import Call

# Who may use each route. "S" stands for /seat/{seat}. A new route must be added here.
ROUTES = {
    "anyone": {
        "GET": "/ /health /lab /lab/odds /lab/map /move/{key} /static/measures.css "
        "/api/openapi.json",
    },
    "invited": {
        "GET": "/join /join/{code} /join/{code}/again",
        "POST": "/join/{code} /join/{code}/watch /join/{code}/again /api/join",
    },
    "link": {"GET": "/host/{key}", "POST": "/move/{key}"},
    "host": {
        "GET": "/export/{campaign} /backups/{campaign}",
        "POST": "/try/{game} /new/{game} /continue/{campaign} /import /backups/{campaign} "
        "/api/campaigns",
    },
    "staff": {
        "GET": "S/fight S/fight/picked S/staff S/rewind S/house S/undo /api/rewind /api/undo",
        "POST": "S/door S/tv S/let_in S/fight S/rewind S/overturn S/hide S/renew S/house "
        "S/house/load S/cancel S/undo /api/simulate /api/cancel /api/rewind /api/hide "
        "/api/overturn /api/undo",
    },
    "seat": {
        "SOCKET": "S/live",
        "GET": "S S/discord S/preview S/picked S/why S/correct S/odds S/pick_odds S/all_odds "
        "S/scenes S/people S/search S/card S/notes S/note S/picture/{picture} S/whisper S/options "
        "S/exchange S/export S/print S/type-sheet S/house-rules.toml S/import-list "
        "S/import-list/template /api/view /api/waiting /api/search",
        "POST": "S/move S/discord/code S/discord/notify S/discord/unlink S/act S/say S/answer "
        "S/correct S/take S/revise S/report S/moderate S/read S/upload S/write S/portray S/whisper "
        "S/ask_again S/import-character S/type-sheet/read S/import-list/read /api/preview "
        "/api/odds /api/act /api/answer /api/take /api/revise /api/report /api/moderate "
        "/api/whisper /api/note /api/ask_again",
    },
}
WHO = {
    (method, path.replace("S", "/seat/{seat}")): who
    for who, methods in ROUTES.items()
    for method, paths in methods.items()
    for path in paths.split()
}
JSON_FIELDS = {
    "campaigns": "game",
    "join": "code name",
    "simulate": "scene fights",
    "preview": "action actor inputs scene",
    "odds": "question",
    "act": "action actor inputs scene",
    "answer": "question",
    "take": "character",
    "revise": "action text",
    "moderate": "seat how",
    "overturn": "action outcome",
    "whisper": "to text scene",
    "note": "name note picture scene",
    "ask_again": "standing",
}
NAMING_AN_ACTION = ("act", "preview", "odds", "all_odds", "correct")
ICON = Path(application.__file__).with_name("static") / "icon-192.png"


def campaign(table, mark):
    """All that is written in it begins with `mark`. What only Ana and the GM know says "hush"."""
    lobby, seats, keys = Lobby(table), {}, {}
    ready = table.find_game("mommyship").ready
    gm, keys["gm"] = lobby.create("mommyship", f"{mark}name", ready.waiting)
    seats["gm"], code = gm, table.view(gm, buttons=False).invitation
    for name in ("ana", "ben", "banned", "removed"):
        seats[name], keys[name] = lobby.join(code, mark + name, "tam" if name == "ana" else None)
    seats["watcher"], keys["watcher"] = lobby.watch(code)
    table.act(gm, Moderate(seats["banned"].id, "staff"))
    table.act(gm, Moderate(seats["banned"].id, "ban"))
    table.act(gm, Moderate(seats["removed"].id, "remove"))
    ana, who = seats["ana"], draft_id(table.act(seats["ana"], Take("new")))
    table.act(gm, Act("edit", who, {"field": "name", "value": f"{mark}who"}))
    scene = scene_id(table.act(gm, Act("new_scene", inputs={"name": f"{mark}scene"})))
    post = table.act(gm, Act("say", inputs={"text": f"{mark}post"}))
    whisper = table.act(gm, Whisper(ana.id, f"{mark}hush"))
    picture = table.add_picture(gm, ICON.read_bytes(), True)
    table.act(ana, WriteNote(f"{mark}hush", f"{mark}hush", picture))
    table.act(gm, Act("add_boundary", inputs={"topic": "Spiders"}))
    table.act(gm, Act("loosen_boundary", inputs={"which": "spiders"}))
    note = next(r for r in table.view(ana, buttons=False).records.values() if isinstance(r, Note))
    Passes(table).knock(gm.campaign, ana.id)
    ids = dict.fromkeys(("action", "until", "since", "unread"), post)
    ids |= dict.fromkeys(("actor", "character", "record", "into"), who)
    ids |= dict.fromkeys(("member", "who", "to", "which", "seat"), ana.id)
    ids |= {"scene": scene, "note": note.id, "picture": picture, "source": gm.campaign}
    ids |= {"question": table.questions(ana)[0].id, "number": table.knocks(gm)[0].number}
    return SimpleNamespace(
        id=gm.campaign, mark=mark, code=code, seats=seats, keys=keys, ids=ids, whisper=whisper
    )


async def idle_bot(_):
    """With one, the Discord panel opens."""


class Walk:
    def __init__(self, path):
        self.table = Table(Database(path), RandomDice(1))
        self.ours, self.theirs = campaign(self.table, "Ours"), campaign(self.table, "Theirs")
        self.host = Lobby(self.table).new_host_key()
        backups.keep_a_copy(self.table, self.ours.id, backups.SESSION_END)
        self.backup = backups.backups_of(self.table, self.ours.id)[0].path.name
        self.app = application.create_app(self.table, Doors(["http://table.test"]), idle_bot, 1)
        self.client = TestClient(self.app, follow_redirects=False)
        self.live, self.saved = sqlite3.connect(path), sqlite3.connect(":memory:")
        self.live.backup(self.saved)

    def send(self, method, path, seat="", key="", /, origin=None, **changes):
        """With all that the route could want, so that only the key stands in its way. The key is
        offered in each way that one can be."""
        ours, last = self.ours, path.rpartition("/")[2]
        given = ours.ids | {"scene": "scene", "until": "", "since": "", "source": ""}
        given |= {"code": ours.code, "campaign": ours.id, "game": "d6", "name": "Cy", "q": "hush"}
        given |= {"text": "Hello", "how": "block", "use": "me", "way": "renew", "fights": 1}
        given |= {"outcome": "success", "standing": "x", "list": "gear", "sheet": "0", "yes": 1}
        given |= {"backup": self.backup, "odds": "false"}
        if last in NAMING_AN_ACTION:
            inputs = {"field": "notes", "value": "x"}
            given |= {"action": "edit", "inputs": inputs, "in.field": "notes", "in.value": "x"}
        given |= changes
        url = path.format(**given | {"seat": seat, "key": key or "none"})
        headers = {"Origin": origin} if origin else {}
        if key:
            cookies = (f"astragal_{name}={key}" for name in (f"seat_{seat}", "host", "knock"))
            headers |= {"Authorization": f"Bearer {key}", "Cookie": "; ".join(cookies)}
        before, body = self._version(), {"content": b"Lamp"}
        if method == "POST" and path.startswith("/api/"):
            body = {"json": {name: given[name] for name in JSON_FIELDS.get(last, "action").split()}}
        else:
            url += f"?{urlencode(given)}"
        status, text = self._reply(method, url, headers, body if method == "POST" else {})
        changed = self._version() != before
        lines = set(self.live.iterdump()) ^ set(self.saved.iterdump()) if changed else set()
        if changed:
            self.saved.backup(self.live)
        self.client.cookies.clear()
        return SimpleNamespace(status=status, text=text, changes="\n".join(lines), body=body)

    def _version(self):
        return self.live.execute("PRAGMA data_version").fetchone()

    def _reply(self, method, url, headers, body):
        if method != "SOCKET":
            reply = self.client.request(method, url, headers=headers, **body)
            assert reply.headers["content-security-policy"] == POLICY
            return reply.status_code, f"{reply.headers} {reply.text}"
        try:
            with self.client.websocket_connect(f"{url}&only=story", headers=headers) as socket:
                return 200, socket.receive_text()
        except WebSocketDisconnect as closed:
            return 403, closed.reason

    def as_own(self, name, method, path, **changes):
        return self.send(method, path, self.ours.seats[name].id, self.ours.keys[name], **changes)


@pytest.fixture(scope="module")
def walk(tmp_path_factory):
    walk = Walk(tmp_path_factory.mktemp("walk") / "table.sqlite")
    with closing(walk.live), closing(walk.saved), closing(walk.table.database), walk.client:
        yield walk


def routes(*kinds):
    return [route for route, who in WHO.items() if who in kinds]


def is_shut(walk, reply, statuses=(403,)):
    private = ("Ours", "Theirs", walk.ours.code, "set-cookie")
    told = any(word in reply.text for word in private)
    return reply.status in statuses and not told and not reply.changes


def test_every_route_is_classified(walk):
    mounts = [route for route in walk.app.routes if isinstance(route, Mount)]
    assert all(isinstance(mount.app, application.Static) for mount in mounts)
    served = {
        (method, route.path)
        for route in walk.app.routes
        if route not in mounts and not route.path.endswith("/theme.css")
        for method in (
            ["SOCKET"] if isinstance(route, WebSocketRoute) else route.methods - {"HEAD"}
        )
    }
    assert served == WHO.keys()


def test_a_seats_routes_open_to_its_own_key_and_no_other(walk):
    ours, theirs, gm = walk.ours, walk.theirs, walk.ours.seats["gm"].id
    for method, path in routes("seat", "staff"):
        tries = [(gm, ""), (gm, walk.host)]
        tries += [(ours.seats[name].id, ours.keys[name]) for name in ("banned", "removed")]
        if "{seat}" in path:
            tries += [(gm, ours.keys["ana"]), (gm, theirs.keys["gm"])]
        for seat, key in tries:
            assert is_shut(walk, reply := walk.send(method, path, seat, key)), (path, reply)
        own = walk.as_own("gm", method, path)
        assert own.status not in (403, 405, 421), (method, path)
        assert method == "POST" or not own.changes, path


def test_staffs_routes_are_shut_to_players_and_watchers(walk):
    for route in routes("staff"):
        for name in ("ana", "watcher"):
            assert is_shut(walk, reply := walk.as_own(name, *route)), (route, name, reply)


def test_no_route_gives_a_seat_anothers_secret(walk):
    secret = {"action": walk.ours.whisper}
    assert "Ourshush" in walk.as_own("ana", "GET", "/seat/{seat}/search").text
    for route in routes("seat", "staff"):
        for name in ("ben", "watcher"):
            reply = walk.as_own(
                name, *route, **({} if route[1].endswith(NAMING_AN_ACTION) else secret)
            )
            assert "Ourshush" not in reply.text + reply.changes, (route, name)
            assert walk.ours.code not in reply.text, (route, name)


def test_the_hosts_routes_and_links_open_to_no_seats_key(walk):
    keys = ["", *(walk.ours.keys[name] for name in ("gm", "banned")), walk.theirs.keys["gm"]]
    for route in routes("host", "link"):
        for key in keys:
            assert is_shut(walk, walk.send(*route, "", key), (403, 404)), (route, key)
    for route in routes("host"):
        assert walk.send(*route, "", walk.host).status not in (403, 404, 405), route


def test_without_the_invitation_nothing_is_told(walk):
    revoked = [(walk.ours.seats[name].id, walk.ours.keys[name]) for name in ("banned", "removed")]
    for seat, key in (("", ""), *revoked):
        for route in routes("invited"):
            assert is_shut(walk, walk.send(*route, seat, key, code="WRONG234"), (404,)), route
        for route in routes("anyone"):
            assert is_shut(walk, walk.send(*route, seat, key), (200,)), route
    assert "Ours" not in walk.send("GET", "/", "x", walk.theirs.keys["gm"]).text
    for route in routes("invited"):
        assert "hush" not in walk.send(*route, character="").text, route
    knock = walk.send("POST", "/join/{code}/again", who=walk.theirs.ids["who"])
    assert is_shut(walk, knock, (404,))


def test_another_campaigns_id_is_as_good_as_a_made_up_one(walk, monkeypatch):
    read, given, tried = set(), Call.given, set()
    monkeypatch.setattr(Call, "given", lambda call, name: read.add(name) or given(call, name))
    for route in routes("seat", "staff"):
        read.clear()
        read.update(walk.as_own("gm", *route).body.get("json", ()))
        read.update(["record"] * route[1].endswith("correct"))
        read.difference_update(["seat"] * ("{seat}" in route[1]))
        for name in sorted(read & walk.theirs.ids.keys()):
            foreign = walk.as_own("gm", *route, **{name: walk.theirs.ids[name]})
            assert "Theirs" not in foreign.text + foreign.changes, (route, name)
            assert walk.theirs.id not in foreign.changes, (route, name)
            if foreign.status < 400:
                made_up = walk.as_own("gm", *route, **{name: "made0up"})
                assert foreign.status == made_up.status, (route, name)
            tried.add(name)
    assert tried == walk.theirs.ids.keys()


def test_another_site_can_use_no_post_and_no_socket(walk):
    for (method, path), who in WHO.items():
        key = walk.host if who == "host" else walk.ours.keys["gm"]
        if method != "GET":
            reply = walk.send(method, path, walk.ours.seats["gm"].id, key, origin="http://a.test")
            assert is_shut(walk, reply), path
