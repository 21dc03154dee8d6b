"""All that is public now, as statements of a line each that must stay true."""

import inspect
import io
import json
import tomllib
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

import astragal
from astragal.cli import main
from astragal.cli.commands import astragal as commands
from astragal.discord.starting import TOKEN
from astragal.exchange import rolls
from astragal.exchange.exports import campaign_file, character_file
from astragal.exchange.json_schema import json_schema
from astragal.rules.fields import fields_of, item_kinds
from astragal.rules.game import Rule, _ReadyFile, find_game
from astragal.rules.inputs import Choice
from astragal.table import Lobby
from astragal.table.common import COMMON
from astragal.table.script_format import Script
from astragal.table.shelves import shelves
from astragal.web.openapi import openapi
from tests.exchange.evenings import new_table
from tests.public.kit_page import MODULES, mentions

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
NEEDS = " needs only:"
"""The one kind of statement that stays true when its list gets shorter."""


def atoms():
    found = {*python(), *kit(), *command_line(), *printed(), *routes(), *files()}
    found.update(actions("game * action", COMMON))
    for id in PROJECT["entry-points"]["astragal.games"]:
        found.update(game(find_game(id)))
    return found


def needs(subject, names):
    return " ".join([subject + NEEDS, *sorted(names)])


def is_plain(value):
    return value is None or type(value) in (bool, int, str) or value == ()


def call(subject, every, public=None):
    named = [each for each in every if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
    yield needs(subject, (each.name for each in named if each.default is each.empty))
    for each in every if public is None else public:
        if each not in named:
            yield f"{subject} takes {'*' if each.kind is each.VAR_POSITIONAL else '**'}"
            continue
        if each.kind is not each.KEYWORD_ONLY:
            yield f"{subject} takes {each.name} at {every.index(each) + 1}"
        if each.kind is not each.POSITIONAL_ONLY:
            yield f"{subject} takes {each.name} by name"
        if is_plain(each.default):
            yield f"{subject} takes {each.name}, usually {each.default!r}"


def member(subject, found):
    yield subject
    if inspect.isroutine(found):
        yield from call(subject, list(inspect.signature(found).parameters.values()))


def python():
    for name in astragal.__all__:
        yield from member(f"python astragal.{name}", getattr(astragal, name))
    if issubclass(astragal.Refusal, ValueError):
        yield "python astragal.Refusal is a ValueError"
    dice, core = astragal.roll("d6"), astragal.roll("d6 check", pool=1)
    swept = astragal.sweep("{n}d6", n=1, workers=1)
    for subject, result, names in (
        ("roll(notation)", dice, "total notation comment breakdown dice"),
        ("roll(notation).dice[]", dice.dice[0], "sides face value kept"),
        ("roll(game)", core, "outcome label lines"),
        ("roll(game).lines[]", core.lines[0], "headline text"),
        ("sweep()", swept, "axes to_table to_csv to_json"),
        ("sweep()[]", swept[0], "inputs odds"),
    ):
        for name in names.split():
            if hasattr(result, name):
                yield from member(f"python astragal.{subject}.{name}", getattr(result, name))


def kit():
    for name, module in MODULES.items():
        yield f"python {module.__name__}.{name}"
        if inspect.isclass(kind := getattr(module, name)):
            for base in kind.__mro__[1:]:
                if base.__name__ in MODULES:
                    yield f"python {module.__name__}.{name} extends {base.__name__}"
    for mention in mentions():
        if mention.exists:
            yield f"python {mention}"
            if mention.parameters is not None:
                yield from call(f"python {mention}", mention.parameters, mention.public_parameters)


def command_line():
    yield f"environment {TOKEN}"
    yield from (f"extra {name}" for name in PROJECT["optional-dependencies"] if name != "dev")
    for name, command in {"astragal": commands, **commands.commands}.items():
        yield needs(f"command {name}", (each.name for each in command.params if each.required))
        for option in command.params:
            for flag in option.opts if option.param_type_name == "option" else ():
                yield f"command {name} {flag}" + " VALUE" * (not option.is_flag)


def importable(folder):
    """The arguments for each kind of import, with the campaign first."""
    table = new_table()
    gm, _ = Lobby(table).try_it("w5")
    who = find_game("w5").ready.characters[0].id
    (folder / "campaign").write_bytes(campaign_file(table, gm.campaign).data)
    (folder / "character").write_bytes(character_file(table, gm, who).data)
    (folder / "list").write_text("Wolf")
    return {
        "CAMPAIGN": [folder / "campaign"],
        "CHARACTER": [folder / "character"],
        "FOREIGN": [ROOT / "tests" / "exchange" / "foreign" / "garou.json", "--yes"],
        "LIST": [folder / "list", "--list", "foes", "--yes"],
    }


def printed():
    """The keys of `--json`. `simulate` and the cards of `play` are the JSON API's."""

    def run(*words):
        with redirect_stdout(io.StringIO()) as out:
            assert main([*map(str, words), "--json"]) == 0
        return json.loads(out.getvalue())

    dice, core = run("roll", "d6"), run("roll", "w5 test pool=1 rage=1 difficulty=1", "--dice", 7)
    line, swept = next(each for each in core["lines"] if each["dice"]), run("sweep", "{n}d2", "n=1")
    with TemporaryDirectory() as folder:
        (script := Path(folder, "script.toml")).write_text('game = "d6"')
        played = run("play", script)
        imported = {
            f"import {kind} --json": run("import", *words, "--database", Path(folder, "db"))
            for kind, words in importable(Path(folder)).items()
        }
    for subject, keys in {
        "roll NOTATION --json": dice,
        "roll NOTATION --json dice[]": dice["dice"][0],
        "roll GAME --json": core,
        "roll GAME --json lines[]": line,
        "roll GAME --json lines[].dice[]": line["dice"][0],
        "odds --json": run("odds", "d2"),
        "sweep --json": swept,
        "sweep --json cells[]": swept["cells"][0],
        "play --json": played,
        **imported,
    }.items():
        yield from (f"command {subject} gives {key}" for key in keys)


def types(schema):
    """Each that a value can have. A list of words may grow, so only their type counts."""
    if "anyOf" in schema:
        return sorted({kind for each in schema["anyOf"] for kind in types(each)})
    if "$ref" in schema:
        return [schema["$ref"].rpartition("/")[2]]
    inner = schema.get("items") or schema.get("additionalProperties")
    within = f"<{'|'.join(types(inner))}>" if isinstance(inner, dict) else ""
    listed = {str: "string", int: "integer"}[type(schema["enum"][0])] if "enum" in schema else "any"
    kind = schema.get("type", listed)
    return [each + within * (each != "null") for each in (kind if type(kind) is list else [kind])]


def type_of(body):
    return types(body["content"]["application/json"]["schema"])[0]


def taken(subject, schema):
    yield needs(subject, schema["required"])
    for name, field in schema["properties"].items():
        yield from (f"{subject} takes {name} as {kind}" for kind in types(field))
        yield from (f"{subject} takes {name} = {word}" for word in field.get("enum", ()))
        if "default" in field and is_plain(field["default"]):
            yield f"{subject} takes {name}, usually {field['default']!r}"


def given(subject, schema):
    for name, field in schema.get("properties", {}).items():
        yield f"{subject} gives {name} as {'|'.join(types(field))}"
        if name in schema["required"]:
            yield f"{subject} gives {name} always"


def routes():
    document = json.loads(openapi())
    schemas = document["components"]["schemas"]
    for path, item in document["paths"].items():
        for method, operation in item.items():
            subject, query = f"route {method.upper()} {path}", operation.get("parameters", ())
            yield f"{subject} is called {operation['operationId']}"
            yield from taken(
                f"{subject} query",
                {
                    "required": [each["name"] for each in query if each["required"]],
                    "properties": {each["name"]: each["schema"] for each in query},
                },
            )
            if body := operation.get("requestBody"):
                yield from taken(subject, schemas.pop(type_of(body)))
            status, reply = next(iter(operation["responses"].items()))
            yield f"{subject} gives {status} {type_of(reply)}"
    for name, schema in schemas.items():
        yield from given(f"reply {name}", schema)


def files():
    for file, kind in (("script", Script), ("ready.toml", _ReadyFile), ("reference.toml", Rule)):
        for name, schema in msgspec.json.schema_components([kind])[1].items():
            yield from taken(f"file {file}" + f" {name.lower()}" * (name != kind.__name__), schema)
    for name, schema in json.loads(json_schema())["$defs"].items():
        yield from given(f"file export {name}", schema)
    yield from (f"file rolls.csv gives {name} at {n}" for n, name in enumerate(rolls.COLUMNS, 1))


def actions(prefix, listed):
    for action in listed:
        if action.by == "rules":
            continue
        subject, inputs = f"{prefix} {action.id}", action.parameters
        yield needs(subject, (name for name, each in inputs.items() if each.required))
        yield from (f"{subject} gives {outcome.key}" for outcome in action.outcomes)
        for name, each in inputs.items():
            yield f"{subject} takes {name} as {each.input.shape}"
            if isinstance(each.input, Choice) and not callable(each.input.among):
                yield from (f"{subject} takes {name} = {key}" for key in each.input.among)


def fields(subject, kind):
    yield subject
    for name in fields_of(kind):
        yield f"{subject}.{name}"
    for name, inner in item_kinds(kind).items():
        if name in fields_of(kind) and name != "effects":
            yield from fields(f"{subject}.{name}", inner)


def game(found):
    subject = f"game {found.id}"
    yield from actions(f"{subject} action", found.actions)
    yield from actions(f"{subject} roll", found.rolls)
    for name, kind in found.codec.kinds.items():
        yield from fields(f"{subject} record {name}", kind)
    yield from (f"{subject} ready {each.id}" for each in (*found.blank_table, *found.ready.records))
    yield from (f"{subject} table {table.id}" for table in found.tables)
    yield from (f"{subject} list {key}" for key in shelves(found))
    if found.tactics:
        yield from fields(f"{subject} tactics", found.tactics)
        yield from (f"{subject} tactics gives {each.key}" for each in found.tactics.outcomes)
