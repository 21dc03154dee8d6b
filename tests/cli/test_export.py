import gzip
import json

import pytest

from tests.exchange.evenings import exported


@pytest.fixture
def at(run, tmp_path, monkeypatch):
    """Runs a command in a folder that has an export, on the database there."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "saved.json").write_bytes(exported("d6"))
    return lambda line: run(f"{line} --database here.sqlite")


def test_a_campaign_goes_in_and_comes_out_the_same(run, tmp_path, new_database):
    (saved := tmp_path / "saved.json").write_bytes(exported("d6"))
    database = new_database()
    said = run("import", saved, "--database", database).out
    assert "Imported “The Salt Road”: The d6 system, with 2 players." in said
    assert run("export --database", database).out.encode() == exported("d6")
    assert run("import --json", saved, "--database", database).json["name"].endswith("(copy)")


def test_the_story_the_rolls_and_a_character(at, tmp_path):
    at("import saved.json")
    at("import saved.json --name Other")
    at("export").assert_refused("Other", "The Salt Road")
    assert at("export other -o story.html --as ana").out == "Saved story.html.\n"
    assert "Seen by: Ana." in (tmp_path / "story.html").read_text()
    assert at("export other --format markdown --public").out.startswith("# Other\n")
    assert at("export other --format csv -o .").out == "Saved other-rolls.csv.\n"
    at("export other --character Osric -o osric.json")
    made = at("import osric.json --into 'the salt road' --json").json
    records = at("export 'the salt road' --as gm").json["records"]
    assert [r["name"] for r in records if r["id"] == made["character"]] == ["Osric"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("export nothing", "“nothing”"),
        ("export --as Zed", "Ana or Ben"),
        ("export --as ana --character yara", "“yara”"),
        ("export --format pdf", "“pdf”"),
        ("export --character osric -o a.csv", "JSON"),
        ("export -o here.sqlite", "the database itself"),
        ("export -o missing/a.json", "cannot be written"),
        ("import saved.json --into x", "leave out --into"),
    ],
)
def test_bad_flags_get_one_sentence(at, line, words):
    at("import saved.json")
    at(line).assert_refused(words)


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda data: data[:-200], "stops short"),
        (lambda data: data.replace(b'"version": 1', b'"version": 2'), "newer Astragal"),
        (lambda data: data.replace(b'"strength":3', b'"strength":99'), "no higher than 20"),
        (lambda data: data + b" " * 1_000_000, "larger than 1 MB"),
        (lambda data: b"[" * 999_999, "over 40 deep"),
        (gzip.compress, "unpack it"),
    ],
    ids=["cut", "newer", "range", "size", "nesting", "packed"],
)
def test_a_refused_file_does_not_even_make_a_database(at, tmp_path, damage, words):
    (tmp_path / "saved.json").write_bytes(damage(exported("d6")))
    at("import saved.json --largest 1").assert_refused(words)
    at("export").assert_refused("here.sqlite")
    assert [path.name for path in tmp_path.iterdir()] == ["saved.json"]


def test_the_schema_of_a_game(run):
    assert "strength" in json.loads(run("export --schema d6").out)["$defs"]["Member"]["properties"]
