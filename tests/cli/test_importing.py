"""`astragal import` for lists and for other programs' characters."""

import io
from pathlib import Path

import pytest

from astragal.table import Database, Table
from tests.exchange.listing import Importing

GAROU = Path(__file__).parents[1] / "exchange" / "foreign" / "garou.json"


@pytest.fixture
def w5(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    w5 = Importing("w5", Table(Database(tmp_path / "table.sqlite")))
    w5.flags = "--database", tmp_path / "table.sqlite", "--into", w5.gm.campaign
    yield w5
    w5.table.database.close()


def test_a_template_is_filled_in_previewed_and_imported(run, w5):
    assert run("import --list foes --template foes.csv", *w5.flags).status == 0
    with Path("foes.csv").open("a") as file:
        file.write("Bane,2,Supernatural,7\n")
    run("import --list foes --template foes.csv", *w5.flags).assert_refused("exists already")
    before = w5.stored()
    preview = run("import foes.csv --list foes", *w5.flags).out
    assert "Bane (add) Armor: 2 · Nature: Supernatural · Physical: 7" in preview
    assert "Nothing was imported; --yes" in preview
    assert w5.stored() == before
    assert run("import foes.csv --list foes --yes --json", *w5.flags).json["action"]
    assert w5.library["Bane"].physical == 7


def test_a_list_from_standard_input_and_from_another_campaign(run, w5, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"- Kazoo x2\n")))
    assert run("import - --list gear --character mara --yes", *w5.flags).status == 0
    assert str(w5.records["mara"].gear[-1]) == "Kazoo ×2"
    other = Importing("w5", w5.table)
    other.fill("tenets", "Share the kill")
    run("import --list tenets --yes --copy-from", other.gm.campaign, *w5.flags)
    assert "Share the kill" in [tenet.name for tenet in w5.records["pack"].tenets]


def test_a_character_from_another_program(run, w5):
    before = w5.stored()
    assert "Not placed:\n" in run("import", GAROU, *w5.flags).out
    assert w5.stored() == before
    id = run("import --yes --json", GAROU, *w5.flags).json["character"]
    assert (w5.records[id].name, w5.records[id].status) == ("Maeve Ashdown", "waiting")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("import foes.csv", "--list foes"),
        ("import foes.csv --list foes --yes", "Row 2: Physical"),
        ("import foes.csv --list gifts", "Mara"),
        ("import foes.csv --list foes --character mara", "no character’s sheet"),
        ("import foes.csv --list foes --name Mine", "not for a list"),
        ("import foes.json --replace", "add --list"),
        ("import --list foes", "--copy-from"),
        ("import --list foes --template foes.ods", ".xlsx"),
    ],
)
def test_refusals(run, w5, line, words):
    Path("foes.csv").write_text("Name,Physical\nBane,lots\n")
    run(line, *w5.flags).assert_refused(words)
