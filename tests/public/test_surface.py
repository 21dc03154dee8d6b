"""A program that was written against a release keeps working in every later one."""

import dataclasses
import inspect
import json
from functools import cache

import pytest

import astragal
from astragal import rules
from astragal.cli.commands import astragal as commands
from astragal.rules.game import find_game
from tests.public import atoms, surface

now = cache(atoms.atoms)


def test_nothing_that_was_public_has_gone():
    assert surface.broken(surface.promised(), now()) == [], "Put it back: programs rely on it."


def test_all_that_is_public_is_promised():
    new = sorted(now() - surface.promised())
    assert new == [], "If these are meant to last, run python -m tests.public.surface."


def lost_by(source, change):
    before = set(source())
    change()
    return "\n".join(surface.broken(before, set(source())))


@pytest.mark.parametrize(
    ("new", "lost"),
    [
        (lambda what, /, depth=None, more=0, **inputs: None, ""),
        (lambda what="d6", /, depth=None, **inputs: None, ""),
        (lambda what, /, **inputs: None, "takes depth by name"),
        (lambda what, /, depth=None: None, "takes **"),
        (lambda what, /, depth, **inputs: None, "needs only: what"),
        (lambda what, /, depth=None, *, more, **inputs: None, "needs only: what"),
        (lambda what, /, more=0, depth=None, **inputs: None, "takes depth at 2"),
        (lambda what, /, depth=3, **inputs: None, "takes depth, usually None"),
    ],
)
def test_a_function_may_only_gain_optional_arguments_at_its_end(new, lost):
    def signature(function):
        return set(atoms.call("odds", list(inspect.signature(function).parameters.values())))

    found = surface.broken(signature(astragal.odds), signature(new))
    assert f"odds {lost}" in found if lost else found == []


def test_a_name_a_method_or_a_flag_that_goes_is_missed(monkeypatch):
    gone = lost_by(atoms.kit, lambda: monkeypatch.delitem(atoms.MODULES, "no_fight"))
    assert gone == "python astragal.rules.no_fight"
    gone = lost_by(atoms.kit, lambda: monkeypatch.delattr(rules.Round, "turn_of"))
    assert "Round.turn_of" in gone
    serve = commands.commands["serve"]
    fewer = [option for option in serve.params if option.name != "lan"]
    gone = lost_by(atoms.command_line, lambda: monkeypatch.setattr(serve, "params", fewer))
    assert gone == "command serve --lan"


def test_a_route_or_a_key_that_goes_is_missed(monkeypatch):
    document = json.loads(atoms.openapi())
    monkeypatch.setattr(atoms, "openapi", lambda: json.dumps(document))
    view = document["components"]["schemas"]["View"]["properties"]
    assert "View gives story" in lost_by(atoms.routes, lambda: view.pop("story"))
    assert "GET /api/search" in lost_by(atoms.routes, lambda: document["paths"].pop("/api/search"))


def test_a_games_action_or_record_that_goes_is_missed():
    game = find_game("d6")
    fewer = dataclasses.replace(
        game,
        actions=tuple(each for each in game.actions if each.id != "attack"),
        records=tuple(kind for kind in game.records if kind.__name__ != "Dropped"),
    )
    gone = surface.broken(set(atoms.game(game)), set(atoms.game(fewer)))
    assert {"game d6 action attack takes target as choice", "game d6 record dropped"} <= {*gone}


def test_the_script_only_adds(tmp_path):
    surface.add({"old", "kept"}, file := tmp_path / "surface.txt")
    assert surface.add({"kept", "new"}, file) == ["new"]
    assert surface.promised(file) == {"old", "kept", "new"}
