"""The odds lab. Expected chances are counted by hand from the dice."""

import asyncio
import html
import re
from concurrent.futures import Future
from fractions import Fraction
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from starlette.testclient import TestClient

from astragal.analysis.comparing import Variant
from astragal.analysis.heat_maps import Measure, Spot, heat_map
from astragal.analysis.share import Share
from astragal.analysis.subjects import DiceSubject
from astragal.analysis.workers import Budget, Workers
from astragal.rules import game as games
from astragal.table import IN_MEMORY, Database, Table
from astragal.web.app import create_app
from tests.web.browsing import PHONE, tap
from tests.web.test_every_game import AXE, NARROW


@pytest.fixture(scope="module")
def served():
    app = create_app(Table(Database(IN_MEMORY)))
    yield app, app.state.lab_share
    app.state.workers.shutdown(cancel_futures=True)


@pytest.fixture
def app(served):
    app, share = served
    yield app
    app.state.lab_share = share


@pytest.fixture
def lab(app):
    return lambda query, path="/lab": TestClient(app).get(f"{path}?{query}")


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


def tables(response):
    return [
        [words(row) for row in re.findall("<tr>.*?</tr>", table, re.DOTALL)]
        for table in re.findall("<table.*?</table>", response.text, re.DOTALL)
    ]


def link(response):
    return html.unescape(re.search('id="link"[^>]*value="([^"]*)"', response.text)[1])


def problems(response):
    return [words(p) for p in re.findall('<p class="[^"]*problem">.*?</p>', response.text)]


def test_a_core_roll_and_a_map_of_one_input(lab):
    """MO-05: of 36 rolls, 10 reach 9 and 26 reach 6."""
    spread, heat = tables(lab("a=moons+move&a.modifier=1&row_values=-1,1&columns=-"))
    assert spread[1:] == [
        "Strong hit 27.78% 27.78%",
        "Costly hit 44.44% 72.22%",
        "Miss 27.78% 100%",
    ]
    assert heat == [
        "Modifier Costly hit or better Strong hit Costly hit Miss",
        "−1 42 8 33 58",
        "1 72 28 44 28",
    ]


def test_a_map_begins_with_inputs_rather_than_house_rules(lab):
    """With the World's Claim against it, a roll at +1 needs a 7 on the dice: 21 of 36."""
    _, heat = tables(lab("a=moons+move&row_values=1"))
    assert (heat[0], heat[-1]) == ("The World has a Claim to commit", "1 72 58")


def test_a_map_of_any_two_inputs(lab):
    """D6-02: each die succeeds one time in three."""
    query = "a=d6+check&rows=need&row_values=1..2&columns=pool&column_values=1..3"
    assert tables(lab(query))[1][1:] == ["Successes needed 1 2 3", "1 33 56 70", "2 0 11 26"]
    assert tables(lab(f"{query}&show=failure", "/lab/map"))[0][2] == "1 67 44 30"


def test_two_notations_and_their_difference(lab):
    page = lab(
        "a=dice&a_dice=d{s}&a.s=2&b=dice&b_dice=2d{s}kh1"
        "&of=difference&row_values=2,4&show=at_least&total=2"
    )
    chance, at_least, heat = tables(page)
    assert chance[1:] == ["1 50.00% 25.00% −25.00", "2 50.00% 75.00% +25.00"]
    assert at_least[1:] == ["1 100% 100% 0", "2 50.00% 75.00% +25.00"]
    assert heat[1:] == ["2 +25", "4 +19"]
    assert "A 1.50 B 1.75 B − A +0.25" in words(page.text)


def test_a_house_rule_beside_the_usual_one(lab):
    """BE-R1: two 1s are one roll in a hundred."""
    page = lab(
        "a=below+check&a.target=1&b=below+check&b.target=1&b.rulings.two_always_wins=no"
        "&of=difference&row_values=1,2&columns=-"
    )
    assert "A 1.00% B 0% B − A −1.00" in words(page.text)
    assert [row.split()[:2] for row in tables(page)[2][1:]] == [["1", "−1"], ["2", "0"]]


def test_a_core_roll_beside_notation(lab):
    query = "a=d6+check&a.pool=2&b=dice&of=difference&row_values=1..2&b_dice={pool}d6cs>=4"
    page = lab(f"{query} >= 1")
    assert "A 55.56% B 75.00% B − A +19.44" in words(page.text)
    assert tables(page)[2][1:] == ["1 +17", "2 +19"]
    assert "end the notation with a comparison" in problems(lab(query))[0]


def test_many_totals_are_grouped_and_none_is_lost(lab):
    (rows,) = tables(lab("a=dice&a_dice=d1000"))
    spans = [[int(n) for n in row.split()[:3:2]] for row in rows[1:]]
    assert len(spans) < 100
    assert tables(lab("a=dice&a_dice=3d6!"))[0][1] == "3 0.46% 100%"
    assert [n for low, high in spans for n in range(low, high + 1)] == list(range(1, 1001))
    for (low, high), row in zip(spans, rows[1:], strict=True):
        chance, at_least = (Fraction(each.rstrip("%")) * 10 for each in row.split()[3:])
        assert (chance, at_least) == (high - low + 1, 1001 - low)


@pytest.mark.parametrize(
    "query",
    [
        "",
        "a=w5+test&a.pool=2&a.harmful=on&b=copy&of=b&rows=rage&columns=harmful&show=win",
        "a=dice&a_dice={n}d4%2B{m} %23 a%26b&a.m=-3&row_values=1..3&show=at_least&total=2",
        "a=d6+check&a.pool=many",
    ],
)
def test_the_link_gives_the_same_page(lab, query):
    page = lab(query)
    assert lab(urlsplit(link(page)).query).text == page.text


def test_inputs_do_not_pass_to_another_roll(lab):
    page = lab("a=below+check&a_was=mommyship+check&a.target=45&rows=pool&row_values=99")
    assert (page.status_code, problems(page)) == (200, [])
    assert "a.target=11" in link(page)


@pytest.mark.parametrize(
    ("query", "status", "message"),
    [
        ("a=w6+test", 400, "neither dice nor a game"),
        ("a=d6+check&a.pool=201", 400, "Pool must be a whole number from 0 to 200"),
        ("a=d6+check&a.pool=", 400, "Pool must be a whole number"),
        ("a=d6+check&a.pol=2", 400, "did you mean pool"),
        ("a=d6+check&b=below+check&b.edge=<script>", 400, "B: There is no edge “<script>”"),
        ("a=dice&a_dice=", 400, "nothing to roll"),
        ("a=dice&a_dice=d6&b=dice&b_dice=2d6r1", 400, "B: "),
        ('a=dice&a_dice="><script>', 400, "character 1"),
        ("a=dice&a_dice=9999d9999kh5000", 400, "too long"),
        ("a=dice&a_dice=" + "".join(f"{{x{n}}}" for n in range(13)), 400, "keep to 12"),
        ("a=d6+check&row_values=1-5", 200, "write 1..10"),
        ("a=d6+check&column_values=1..31", 200, "more than 30 values"),
        ("a=dice&show=at_least&total=x", 200, "The total must be a whole number"),
        ("a=dice&a_dice=d6/{n}&row_values=0..1", 200, "Some cells have no answer"),
    ],
)
def test_a_mistake_is_named_and_the_form_stays(lab, query, status, message):
    page = lab(query)
    (problem,) = problems(page)
    assert (page.status_code, message in problem) == (status, True)
    assert 'id="lab"' in page.text
    assert "<script>" not in page.text


def test_a_slow_map_keeps_the_cells_that_it_has(monkeypatch):
    clock = iter(range(100))
    monkeypatch.setattr("astragal.analysis.heat_maps.process_time", lambda: next(clock))
    spots = [[Spot({"s": sides}, Measure()) for sides in (3, 5, 7)]]
    mapped = heat_map([Variant("A", DiceSubject("d{s}", 0), {})], spots, seconds=2)
    assert mapped.cells == [[2, 3, None]]
    assert "too long" in mapped.gaps[0]


def test_the_workers_budget_holds(app, lab):
    with Workers(1, Budget(seconds=0.01)) as workers:
        app.state.lab_share = Share(workers)
        page = lab("a=dice&a_dice={n}d100&row_values=100..129", "/lab/map")
    assert page.status_code == 400
    assert problems(page) == ["That would take more than 0.01 seconds; ask for less."]


class Stuck:
    """Workers that never finish."""

    count = 1

    def __init__(self):
        self.futures = []

    def submit(self, *_):
        self.futures.append(Future())
        return self.futures[-1]


def test_a_full_share_is_busy_until_its_requests_are_abandoned(app, lab):
    stuck = Stuck()
    app.state.lab_share = Share(stuck, each=2)
    scope = {"type": "http", "method": "GET", "path": "/lab", "query_string": b""}
    scope["headers"] = [(b"host", b"localhost")]

    async def visit_and_leave(expected):
        left, sent = asyncio.Event(), asyncio.Queue()

        async def receive():
            await left.wait()
            return {"type": "http.disconnect"}

        visit = asyncio.create_task(app(dict(scope), receive, sent.put))
        while len(stuck.futures) < expected:
            await asyncio.sleep(0.005)
        busy = await asyncio.to_thread(lab, "")
        assert (busy.status_code, "try again" in problems(busy)[0]) == (503, True)
        assert not stuck.futures[-1].cancelled()
        left.set()
        await visit

    for expected in (2, 4):
        asyncio.run(asyncio.wait_for(visit_and_leave(expected), 20))
        assert [future.cancelled() for future in stuck.futures] == [True] * expected


def test_a_sixth_game_gets_the_lab(app, lab, tmp_path, monkeypatch):
    (package := tmp_path / "lamplight-1.dist-info").mkdir()
    (package / "METADATA").write_text("Name: lamplight\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[astragal.games]\ntoy = tests.toy_game:GAME\n")
    monkeypatch.syspath_prepend(tmp_path)
    games._entry_points.cache_clear()
    try:
        with Workers(1) as workers:
            app.state.lab_share = Share(workers)
            page = lab("a=toy+kindle")
    finally:
        games._entry_points.cache_clear()
        games.find_game.cache_clear()
    # It rolls up to three times: 43 rolls in 216 win, and one is still a 6.
    assert [row.split()[-2:] for row in tables(page)[0][1:]] == [
        ["19.91%", "19.91%"],
        ["79.63%", "99.54%"],
    ]
    assert "Up to 0.46% of rolls" in page.text
    assert '<option value="toy kindle" selected>Lamplight' in page.text


def test_the_lab_in_a_browser(group):
    page = group.device(PHONE | {"viewport": NARROW})
    page.goto(group.host_link.partition("/host")[0])
    page.get_by_role("link", name="Odds lab").click()
    gist, a, b = page.locator("#gist"), *(page.get_by_label(f"Rule {n}") for n in "AB")
    a.get_by_label("What to roll").select_option("d6 check")
    slider = a.get_by_role("slider", name="Pool")
    slider.press("ArrowLeft")
    expect(gist).to_contain_text("55.56%")
    expect(slider).to_be_focused()
    expect(a.get_by_role("spinbutton", name="Pool")).to_have_value("2")

    tap(page, "Compare with another rule")
    b.get_by_label("What to roll").select_option("dice")
    b.get_by_label("Notation").fill("{pool}d6cs>=4 >= 1")
    expect(gist).to_contain_text("+19.44")
    expect(b.get_by_label("Notation")).to_be_focused()
    page.get_by_role("combobox", name="Of", exact=True).select_option("difference")
    page.get_by_label("Values for the rows").fill("1..3")
    expect(page.locator(".heat tbody td")).to_have_text(["+17", "+19", "+17"])
    tap(page, "Copy")
    expect(page.locator("#copy")).to_have_text("Copied")
    page.get_by_label("Values for the rows").press("Control+a")
    page.keyboard.press("Control+v")
    copied = page.get_by_label("Values for the rows").input_value()
    assert copied.startswith("http://table.test:")

    page.goto(copied)
    expect(page.locator(".heat tbody td")).to_have_text(["+17", "+19", "+17"])
    tap(page, "Stop comparing")
    expect(gist).to_have_text("Success 55.56%")

    both = "a=below+check&b=below+check&b.target=9&of=difference&rows=edge&columns=target"
    page.goto(f"{copied.partition('?')[0]}?{both}")
    for _ in "dark", "light":
        assert [each["id"] for each in AXE.run(page).response["violations"]] == []
        assert page.evaluate("document.documentElement.scrollWidth") == NARROW["width"]
        page.get_by_label("Light theme").click()
    group.look(page, "lab")
