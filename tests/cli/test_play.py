import codecs
import json
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TABLE = """game = "d6"
[seats]
"Zoë" = "osric"
Ben = "tamsin"
"""
# Osric has Strength 3, so this is two successes. Tamsin has Strength 1 and 6 HP.
ATTACK = f"""{TABLE}[[step]]
seat = "Zoë"
act = "attack"
inputs.target = "tamsin"
dice = [6, 5, 1]
"""
FIGHT = f"""{ATTACK}[[step]]
seat = "Ben"
answer = "roll"
dice = [2]
"""


@pytest.mark.parametrize("game", ["moons", "mommyship", "w5", "below", "d6"])
def test_each_games_examples_pass(run, game):
    scripts = sorted((ROOT / "examples" / game).glob("*.toml"))
    assert "core-roll.toml" in [script.name for script in scripts]
    for script in scripts:
        result = run("play", script)
        assert (result.status, result.err) == (0, "")


def test_the_scripts_in_the_docs_pass(play):
    text = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    scripts = re.findall(r"```toml\n(.*?)```", text, re.DOTALL)
    assert scripts
    for script in scripts:
        assert play(script, "--json").json["checked"]


def test_it_prints_the_story_and_the_records(play):
    out = play(FIGHT).out
    assert "[6] [5] [1] Osric: 2 successes." in out
    assert "(Tamsin: HP 6 → 4)" in out
    assert re.search(r"Tamsin \(tamsin-in-scene\).*HP: 4", out)
    assert "Waiting for Tamsin: Resist Osric?" in play(ATTACK).out


@pytest.mark.parametrize(
    ("expect", "message"),
    [
        ('outcome = "defender"', 'the outcome to be "defender", but found "attacker"'),
        ("records.tamsin.hp = 5", "tamsin.hp to be 5, but found 4"),
        ("records.Tamsin.points = 2", "Tamsin.points to be 2, but found 0"),
        ("records.tamsin.strength = true", "tamsin.strength to be true, but found 1"),
        ('asked = "ben"', 'the seats asked to be ["Ben"], but found []'),
        ('gone = ["tamsin"]', 'tamsin to be "gone", but found "at the table"'),
        ("refusal = true", "the refusal to be true, but found none"),
    ],
)
def test_a_failed_expectation_stops_play(play, expect, message):
    result = play(f"{FIGHT}expect.{expect}\n[[step]]\nundo = true")
    assert (result.status, result.err) == (1, f"Step 2: expected {message}.\n")
    assert "Osric wins" in result.out
    assert "undone" not in result.out


def test_a_failure_in_json(play):
    result = play(f"{FIGHT}expect.records.tamsin.hp = 5", "--json")
    data = json.loads(result.out)
    assert (result.status, data["ok"]) == (1, False)
    assert data["failures"] == [{"step": 2, "what": "tamsin.hp", "expected": 5, "found": 4}]


def test_a_refusal_must_be_the_one_expected(play):
    step = f'{TABLE}[[step]]\nseat = "Ben"\nact = "check"\nactor = "osric"\nexpect.refusal = '
    assert play(step + '"not yours to play"').status == 0
    assert play(step + '"needs stat"').status == 1


def test_a_player_sees_neither_a_foes_card_nor_secret_dice(play):
    script = f'{TABLE}[[step]]\nact = "roll_in_secret"\ninputs.notation = "d4+7000"'
    assert "7000" in play(script).out
    for flags in ([], ["--json"]):
        out = play(script, "--as", "ben", *flags).out
        assert "Sergeant Brack" in out
        assert out == play(TABLE, "--as", "ben", *flags).out.replace("0 steps", "1 step").replace(
            '"steps": 0', '"steps": 1'
        )
    assert play(script, "--json").json["records"]["sergeant"]["strength"] == 4
    assert play(script, "--as", "Ben", "--json").json["records"]["sergeant"]["strength"] is None
    play(script, "--as", "Benn").assert_refused("“Benn”", "or Ben")


def test_the_seed_fixes_the_dice(play):
    script = 'game = "d6"\nseed = {}\n[[step]]\nact = "roll"\ninputs.notation = "20d20"'
    first, again, other = (play(script.format(seed), "--json").json for seed in (1, 1, 2))
    assert first == again != other


def test_undo_by_step_with_a_conflict_and_taking_it_back(play):
    script = f"""{FIGHT}
    [[step]]
    act = "edit"
    actor = "tamsin-in-scene"
    inputs = {{ field = "hp", value = 1 }}
    [[step]]
    undo = 1
    expect.refusal = "has changed since"
    [[step]]
    undo = 1
    choices = {{ "tamsin-in-scene.hp" = "restore" }}
    expect.gone = ["tamsin-in-scene"]
    [[step]]
    undo = 5
    [[step]]
    expect.records.tamsin.hp = 1
    """
    assert play(script, "--json").json["checked"] == 3


def test_each_scene_has_its_story(play):
    script = f"""{TABLE}
    [[step]]
    act = "new_scene"
    inputs.name = "The cellar"
    [[step]]
    act = "say"
    scene = "The\xa0cellar"
    inputs.text = "[/bold] drip \\u001b[2J"
    """
    out = play(script).out
    assert "[/bold] drip" in out.partition("\nThe cellar\n")[2]
    assert "\x1b" not in out


@pytest.mark.parametrize(
    "saved",
    [
        FIGHT.encode("utf-8-sig"),
        FIGHT.encode("utf-16"),
        FIGHT.encode("utf-16-le"),
        codecs.BOM_UTF16_BE + FIGHT.encode("utf-16-be"),
        FIGHT.encode("utf-32"),
        FIGHT.replace("\n", "\r\n").encode(),
        FIGHT.replace("\n", "\r").encode(),
        FIGHT.replace("\n", "\n\xa0\xa0").encode(),
        FIGHT.replace(" = ", "\xa0=\xa0").replace('"osric"', '"\uff4fsric"').encode(),
    ],
    ids=["bom", "utf-16", "unmarked", "big-endian", "utf-32", "crlf", "cr", "no-break", "pasted"],
)
def test_files_as_people_save_them(play, saved):
    data = play(saved, "--as", "zoë", "--json").json
    assert (data["seat"], data["records"]["tamsin-in-scene"]["hp"]) == ("Zoë", 4)


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("", ["no game"]),
        (TABLE.encode("cp1252"), ["Line 3", "save the file as UTF-8"]),
        ("game = “d6”", ["Line 1", "curly quotes"]),
        ("game = d6", ["Line 1", "in quotes"]),
        ('game = "d6', ["ends too soon"]),
        ('game = "d7"', ["“d7”", "d6"]),
        ('game = "d6"\nsead = 1', ["“sead”", "seed?"]),
        ('game = "d6"\ntable = "full"', ["“empty” or “ready”"]),
        ('game = "d6"\n[step]\nact = "say"', ["[[step]]"]),
        ('game = "d6"\nrulings.unarmd = 1', ["[rulings]", "unarmed?"]),
        ('game = "d6"\nset.osrik.hp = 1', ["“osrik”", "osric?"]),
        ('game = "d6"\nset.osric.strenght = 1', ["[set.osric]", "strength?"]),
        ('game = "d6"\nset.osric.strength = 21', ["[set.osric]", "no higher than 20"]),
        ('game = "below"\nset.jun.weapons = [{ name = "Bat", dise = 1 }]', ["item 1", "dice?"]),
        ('game = "d6"\n[[record]]\ntype = "member"', ["no id in record 1"]),
        ('game = "d6"\n[[record]]\ntype = "membr"\nid = "x"', ["member?"]),
        ('game = "d6"\n[[record]]\ntype = "member"\nid = "osric"', ["taken"]),
        (f'{TABLE}Cy = "osric"', ["“Cy”", "not free"]),
        (f'{TABLE}Cy = "yarra"', ["“yarra”", "yara?"]),
        (f'{TABLE}Noël = "yara"', ["Line 5", "“ë” outside quotes"]),
        (f"```toml\n{TABLE}```", ["Markdown"]),
        (f'{TABLE}gm = "yara"', ["already has a seat"]),
        (f'{TABLE}[[step]]\nact = "say"\nscene = "Attic"', ["“Attic”", "The Salt Gate"]),
        (f'{TABLE}[[step]]\nact = "chek"', ["step 1", "check?"]),
        (f'{TABLE}[[step]]\nact = "check"\nseat = "Benn"', ["step 1", "or Ben"]),
        (f'{TABLE}[[step]]\nact = "check"\nseat = "Ben"', ["step 1", "needs stat"]),
        (f'{TABLE}[[step]]\nact = "say"\ninputs = {{ text = "a", Text = "b" }}', ["twice"]),
        (f'{TABLE}[[step]]\nseat = "Ben"', ["Step 1 does nothing"]),
        (f"{TABLE}[[step]]\nundo = true", ["nothing to undo"]),
        (f"{TABLE}[[step]]\nundo = 3", ["earlier step"]),
        (f"{TABLE}[[step]]\ndefault = true", ["No question is open"]),
        (f"{ATTACK}dice = [1]\n", ["twice"]),
        (f"{ATTACK}undo = true", ["act and undo"]),
        (f'{ATTACK}question = "Resist"', ["question without answer"]),
        (ATTACK.replace("[6, 5, 1]", "[6, 5]"), ["step 1", "2 faces"]),
        (ATTACK.replace("[6, 5, 1]", '"6,5,1"'), ["step 1’s dice", "a list"]),
        (f'{ATTACK}[[step]]\nseat = "Zoë"\nanswer = "allow"', ["step 2", "for Ben, not Zoë"]),
        (f'{ATTACK}[[step]]\nanswer = "run"', ["“run”", "roll or allow"]),
        (f'{ATTACK}[[step]]\ndefault = true\nquestion = "Flee"', ["Resist Osric?"]),
        (f'{FIGHT}expect.outcom = "attacker"', ["step 2’s expect", "outcome?"]),
        (f'{FIGHT}expect.outcome = "atacker"', ["attacker?"]),
        (f"{FIGHT}expect.records.tamsn.hp = 4", ["tamsin?"]),
        (f"{FIGHT}expect.records.tamsin.hpp = 4", ["hp?"]),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_a_bad_script_gets_one_sentence(play, script, words):
    play(script).assert_refused(*words)
