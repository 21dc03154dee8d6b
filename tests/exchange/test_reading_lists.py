"""Lists as people save them give what a clean one gives, or name the row and the cause."""

import csv
import io
from datetime import date

import pytest
from openpyxl import load_workbook

from astragal import Refusal
from astragal.exchange.columns import columns_of
from astragal.exchange.list_templates import csv_template, xlsx_template
from astragal.exchange.lists import read_list
from astragal.games.d6.catalog import Perk
from astragal.rules import Stock
from astragal.rules.context import Records
from astragal.rules.game import find_game, game_ids
from astragal.table.shelves import find_shelf, shelves
from tests.exchange.listing import rewritten, workbook

ROWS = [
    ["Name", "Price", "What it does", "Wins ties", "Only for"],
    ["Café Manners", 3, "Bow, scrape; smile.", "yes", "Manipulating"],
    ["Iron Gut", 2, "", "no", "Poison"],
]
PERKS = [
    Perk(
        name="Café Manners", price=3, text="Bow, scrape; smile.", wins_ties=True, kind="manipulate"
    ),
    Perk(name="Iron Gut", price=2, kind="poison"),
]


def read(data, game="d6", name="perks"):
    pasted, game = isinstance(data, str), find_game(game)

    def standards(kind, _):
        return [item for item in game.standard_items(Records(game, {}, "")) if type(item) is kind]

    return read_list(data.encode() if pasted else data, find_shelf(game, name), standards, pasted)


def text(rows=ROWS, separator=",", **more):
    csv.writer(file := io.StringIO(), delimiter=separator, **more).writerows(rows)
    return file.getvalue()


def with_cell(row, column, value):
    rows = [list(each) for each in ROWS]
    rows[row][column] = value
    return rows


BOOK = workbook(Sheet=ROWS)
THREE = b'<c r="B2" t="n"><v>3</v></c>'
SAVED = {
    "clean": text().encode(),
    "semicolons": text(separator=";").encode(),
    "tabs": text(separator="\t").encode(),
    "sep line": ("sep=~\r\n" + text(separator="~")).encode(),
    "bom": text().encode("utf-8-sig"),
    "utf-16": text(separator="\t").encode("utf-16"),
    "utf-16 with no mark": text().encode("utf-16-be"),
    "cp1252": text().encode("cp1252"),
    "old mac line ends": text(lineterminator="\r").encode(),
    "decomposed": text().replace("é", "e\u0301").encode(),
    "quoted and padded": text(quoting=csv.QUOTE_ALL).replace('","', '" , "').encode(),
    "case and spaces": text([[f" {h.upper()}\xa0" for h in ROWS[0]], *ROWS[1:]]).encode(),
    "field names": text([["perk", "cost", "description", "wins_ties", "kind"], *ROWS[1:]]).encode(),
    "a title": text([["Perks"], ["by Ana, for the spring"], [], *ROWS]).encode(),
    "empty rows and columns": text([["", *r, "", ""] for row in ROWS for r in (row, [])]).encode(),
    "headings again": text([*ROWS[:2], ROWS[0], ROWS[2]]).encode(),
    "reordered": text([row[::-1] for row in ROWS]).encode(),
    "sideways": text(zip(*ROWS, strict=True)).encode(),
    "3.0": text(with_cell(1, 1, "3.0")).encode(),
    "3,00": text(with_cell(1, 1, "3,00"), ";").encode(),
    "3.0E+00": text(with_cell(1, 1, "3.0E+00")).encode(),
    "in a fence": f"```csv\n{text()}```",
    "terminal colours": text(with_cell(2, 0, "\x1b[32mIron Gut\x1b[0m")),
    "x": text(with_cell(1, 3, "X")).encode(),
    "a dash for nothing": text(with_cell(2, 2, "—")).encode(),
    "a total": text([*ROWS, ["Total", 5]]).encode(),
    "pasted cells": text(separator="\t"),
    "markdown": "\n".join(
        f"| {' | '.join(map(str, r))} |" for r in (ROWS[0], ["---"] * 5, *ROWS[1:])
    ),
    "xlsx": BOOK,
    "numbers as text": workbook(Sheet=with_cell(1, 1, " 3 ")),
    "a true cell": workbook(Sheet=with_cell(1, 3, True)),
    "a title and a margin": workbook(Sheet=[["Our perks"], [], *([None, *row] for row in ROWS)]),
    "a cover sheet": workbook(Cover=[["Name", "Ana"], ["Made", 2026]], List=ROWS),
    "a sheet named for it": workbook(Old=with_cell(1, 1, 9), Perks=ROWS),
    "two sheets": workbook(One=ROWS[:2], Two=ROWS[::2]),
    "a hidden sheet": workbook(
        lambda book: setattr(book["Old"], "sheet_state", "hidden"), New=ROWS, Old=with_cell(1, 1, 9)
    ),
    "a formula": rewritten(BOOK, THREE, b'<c r="B2"><f>1+2</f><v>3</v></c>'),
    "a formula for nothing": rewritten(
        BOOK, b'<c r="D3"', b'<c r="C3" t="str"><f>""</f><v></v></c><c r="D3"'
    ),
    "a huge declared size": rewritten(BOOK, b'ref="A1:E3"', b'ref="A1:XFD1048576"'),
    "a far, empty cell": rewritten(
        BOOK, b"</sheetData>", b'<row r="999999999"><c r="XFD999999999"/></row></sheetData>'
    ),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_list_reads_the_same_however_it_was_saved(how):
    assert read(SAVED[how]).things == PERKS


FAULTY = {
    "Row 2: Price must be a whole number from 0 to 99, not “3.5”": text(with_cell(1, 1, 3.5)),
    "Row 3: Price must be a whole number from 0 to 99, not “100”": text(with_cell(2, 1, 100)),
    "Row 2: Wins ties must be yes or no, not “maybe”": text(with_cell(1, 3, "maybe")),
    "Row 3: Only for cannot be “Posion”; write Anything, Melee": text(with_cell(2, 4, "Posion")),
    "Row 3: It has no name": text(with_cell(2, 0, "")),
    "Row 3: “Café Manners” is also in row 2": text(with_cell(2, 0, "Café Manners")),
    "Row 2: Name has 81 characters": text(with_cell(1, 0, "a" * 81)),
    "Row 2: Price is “03-Apr”, which a spreadsheet made into a date": text(
        with_cell(1, 1, "03-Apr")
    ),
    "Row 2: What it does is the error #NAME": text(with_cell(1, 2, "#NAME?")),
    "Row 2 has “Manipulating” beyond the last heading": text().replace('"', ""),
    "Row 2 has a quotation mark": text().replace('smile."', "smile."),
    "Row 1 has both “Price” and “Price”": text(with_cell(0, 3, "Price")),
    "No row has the heading Name .row 1 has “Café Manners”": text(ROWS[1:]),
    "no names in it": text(ROWS[:1]),
    "over 500 rows": text([ROWS[0], *([f"Perk {n}", 1] for n in range(501))]),
    "Row 2 has over 200 cells": text([ROWS[0], ["a"] * 201]),
    "over 100,000 lines": "\n" * 100_001,
    "larger than 2 MB": "a" * 2_000_001,
    "That is JSON": '{"name": "Iron Gut"}',
}
FAULTY = {message: data.encode() for message, data in FAULTY.items()} | {
    "Line 3 of the list is not UTF-8": text().encode().replace(b"Gut", b"G\xfct"),
    "encoding that cannot be told": text().encode("mac-roman"),
    "old Excel file": b"\xd0\xcf\x11\xe0" + bytes(600),
    "damaged": BOOK[:-200],
    "Row 2: What it does was turned into a date": workbook(S=with_cell(1, 2, date(2026, 1, 2))),
    "Row 2: Price is a formula with no saved value": workbook(S=with_cell(1, 1, "=1+2")),
    "Row 2: Price is the error #DIV/0!": workbook(S=with_cell(1, 1, "#DIV/0!")),
    "Row 2 of “Two”: Price": workbook(One=ROWS[:2], Two=with_cell(2, 1, "lots")[::2]),
    "unpacks to over 20 MB": rewritten(BOOK, b"<sheetData>", b"<sheetData>" + b" " * 20_000_000),
    "declares XML entities": rewritten(
        BOOK, b"<worksheet", b'<!DOCTYPE a [<!ENTITY b "b"><!ENTITY c "&b;&b;">]><worksheet'
    ),
    "too many cells or styles": rewritten(BOOK, THREE, THREE + b"<c/>" * 200_000),
}


@pytest.mark.parametrize("message", FAULTY)
def test_a_fault_is_named_with_its_row(message):
    with pytest.raises(Refusal, match=message):
        read(FAULTY[message])


def test_a_part_that_understates_its_size_is_not_unpacked():
    honest = FAULTY["unpacks to over 20 MB"]
    size = honest.rindex(b"xl/worksheets/sheet1.xml") - 22
    with pytest.raises(Refusal, match="damaged"):
        read(honest[:size] + (900).to_bytes(4, "little") + honest[size + 4 :])


def test_several_faults_are_named_at_once():
    with pytest.raises(Refusal) as refusal:
        read(text([ROWS[0], *([f"Perk {n}", "lots"] for n in range(9))]))
    places = [line.split(":")[0] for line in str(refusal.value).splitlines()]
    assert places == [*(f"Row {n}" for n in range(2, 7)), "More rows are at fault after these."]


def test_what_is_left_out_or_assumed_is_said():
    rows = [
        ["Name", "Cost", "Extra dise", "", "Page"],
        ["Quick", 2, 1, "?", 12],
        ["quick", 2],
        ["Slow"],
    ]
    assert read(workbook(List=rows, Maps=[["north"]])).notes == [
        "Left out: 1 other sheet, “Maps”.",
        "“Cost” is read as Price.",
        "The column “Extra dise” is left out; to use it, head it Extra dice.",
        "Column D is left out: it has no heading.",
        "The column “Page” is left out.",
        "Row 3 of “List” is left out: it repeats Quick.",
        "Row 4 of “List”: Price is empty, so it has its usual value.",
    ]


def test_a_cell_merged_down_speaks_for_each_row():
    data = workbook(lambda book: book["S"].merge_cells("B2:B3"), S=ROWS)
    assert [perk.price for perk in read(data).things] == [3, 3]


def test_a_typed_list():
    typed = "Our perks:\n\n1. **Quick**: first, always\n- Sure-footed – never slips\n• Lucky"
    assert read(typed).things == [
        Perk(name="Quick", text="first, always"),
        Perk(name="Sure-footed", text="never slips"),
        Perk(name="Lucky"),
    ]
    assert read("Rope, 50 ft\n3x Flare\nBattery ×2\nflare", "w5", "gear").things == [
        Stock(name="Rope, 50 ft"),
        Stock(name="Flare", count=4),
        Stock(name="Battery", count=2),
    ]


def test_one_column_of_names_needs_no_heading():
    for data in (b'Quick\n"Slow, but sure"\n', workbook(S=[["Quick"], ["Slow, but sure"]])):
        assert [perk.name for perk in read(data).things] == ["Quick", "Slow, but sure"]


def test_thousands():
    assert read(b'Name,Qty\nNail,"1,200"', "w5", "gear").things[0].count == 1200
    with pytest.raises(Refusal, match="write 2 or 2000"):
        read(b"Name,Qty\nNail,2.000", "w5", "gear")


def test_a_stat_block_makes_a_fresh_foe_with_its_attack():
    rows = [
        ["Foe", "Combat", "Health", "Wounds", "Attack", "Damage", "Range", "Weapon 2"],
        ["Vent Thing", 0.65, 30, 3, "Tail, barbed", "2d10", "close", "revolver"],
    ]
    data = workbook(lambda book: setattr(book["S"]["B2"], "number_format", "0%"), S=rows)
    [foe] = read(data, "mommyship", "foes").things
    assert (foe.combat, foe.health, foe.maximum_health) == (65, 30, 30)
    assert (foe.wounds, foe.maximum_wounds, foe.foe) == (0, 3, True)
    assert [(w.name, w.damage, w.reach, w.shots) for w in foe.weapons] == [
        ("Tail, barbed", "2d10", "close", 0),
        ("Revolver", "1d10+3", "close", 6),
    ]
    with pytest.raises(Refusal, match="Row 2: “2d7” cannot be rolled"):
        read(b"Name,Attack,Damage\nRat,Bite,2d7", "mommyship", "foes")


def test_tracks_start_full_at_their_size():
    [gun] = read(b"Name,Shots\nZip gun,4", "mommyship", "weapons").things
    [vest] = read(b"Name,AP\nPlate,6", "mommyship", "armor").things
    [ghoul] = read(b"Name,Health,Presence\nGhoul,9,2", "below", "foes").things
    assert (gun.shots, gun.magazine, vest.ap, vest.full_ap) == (4, 4, 6, 6)
    assert (ghoul.health_levels, ghoul.full_health, ghoul.poise) == (9, 9, 7)


def test_words_for_numbers_and_several_choices():
    [skill] = read(b"Skill,Tier\nLore,trained", "below", "own-skills").things
    [gift] = read(b"Gift,Inflicts\nEmber,On fire; prone", "below", "gifts").things
    assert (skill.tier, gift.inflicts) == (2, ("on_fire", "prone"))


def _sample(column):
    """What to write, and what it means. Neither is the default."""
    if isinstance(column.default, bool):
        return "no" if column.default else "yes", not column.default
    if isinstance(column.default, int):
        return column.limits[1], column.limits[1]
    if choices := column.field.choices:
        key = next(key for key in reversed(choices) if key != column.default)
        return choices[key], (key,) if isinstance(column.default, tuple) else key
    return "2d10", "2d10"


@pytest.mark.parametrize("game", game_ids())
def test_every_column_of_every_template_reaches_its_field(game):
    for key, shelf in shelves(find_game(game)).items():
        columns = columns_of(shelf.kind)
        row = [_sample(column)[0] for column in columns]
        book = load_workbook(io.BytesIO(xlsx_template(shelf)))
        book.active.append(row)
        book.save(file := io.BytesIO())
        for data in (csv_template(shelf) + text([row]).encode(), file.getvalue()):
            found = read(data, game, key)
            [thing], notes = found.things, found.notes
            assert notes == []
            for column in columns:
                owner = getattr(thing, column.within)[0] if column.within else thing
                assert getattr(owner, column.name) == _sample(column)[1], column.heading
