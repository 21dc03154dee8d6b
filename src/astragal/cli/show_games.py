"""The games and their actions, drawn from the declarations."""

from collections.abc import Iterable, Sequence

from astragal.analysis.house_rules import house_rules, parameters_of
from astragal.cli.terminal import Terminal
from astragal.errors import spelled
from astragal.rules.actions import Action, Parameter
from astragal.rules.game import Game
from astragal.rules.stored import name_and_version


def show_games(games: Sequence[Game]) -> None:
    out = Terminal()
    width = max((len(game.id) for game in games), default=0) + 2
    for game in games:
        out.say((game.id.ljust(width), "bold cyan"), (game.name, "bold"))
        out.say(game.tagline, indent=width)
        out.say(
            (f"Rolls: {', '.join(roll.id for roll in game.rolls) or 'none'}", "dim"), indent=width
        )
    out.say()
    out.say("“astragal games GAME” lists a game’s actions and inputs.")


def show_game(game: Game) -> None:
    out = Terminal()
    out.say((game.name, "bold"), f" ({game.id}). {game.tagline}")
    out.say()
    out.say(("Core rolls", "bold"), f", for “astragal roll {game.id} ROLL key=value...” and “odds”")
    for roll in game.rolls:
        _show_action(out, roll, "")
    if rules := house_rules(game):
        out.say()
        out.say(("House rules", "bold"), ", which a core roll takes as it does its inputs")
        _show_settings(out, rules.values())
    if game.tactics:
        out.say()
        out.say(("Tactics", "bold"), f", for “astragal simulate {game.id} key=value...”")
        _show_settings(out, parameters_of(game.tactics).values())
    out.say()
    out.say(("Table actions", "bold"), ", for the web table and “astragal play”")
    for action in game.actions:
        if action.by != "rules":
            _show_action(out, action, _taker(game, action))
    out.say()
    out.say(("Ready characters", "bold"))
    for foes, label in ((False, "Players’"), (True, "Foes")):
        if ids := [who.id for who in game.ready.characters if who.foe == foes]:
            out.say(f"{label}: {', '.join(ids)}", indent=2, hang=2)


def _show_settings(out: Terminal, settings: Iterable[Parameter]) -> None:
    for each in settings:
        accepts = f"  {each.input.label}: {each.input.describe()}"
        out.say((_typed(each), "cyan"), accepts, indent=2, hang=2)


def _taker(game: Game, action: Action) -> str:
    if action.by == "gm":
        return f"({game.gm} only)"
    if action.actor_kind is None:
        return ""
    kinds = (kind for kind in game.records if issubclass(kind, action.actor_kind))
    return f"(actor: {' or '.join(name_and_version(kind)[0] for kind in kinds)})"


def _show_action(out: Terminal, action: Action, taker: str) -> None:
    about = f"{action.label}. {action.about}".strip()
    out.say()
    out.say((action.id, "bold cyan"), f"  {about} ", (taker, "dim"), indent=2, hang=2)
    names = {_typed(parameter): parameter for parameter in action.parameters.values()}
    width = max(map(len, names), default=0) + 2
    for name, parameter in names.items():
        declared = parameter.input
        need = " (required)" if parameter.required else "" if "=" in name else " (optional)"
        accepts = f"{declared.label}: {declared.describe()}"
        out.say(name.ljust(width), accepts, (need, "dim"), indent=4, hang=width)
    if action.outcomes:
        keys = ", ".join(str(outcome.key) for outcome in reversed(action.outcomes))
        out.say((f"Outcomes: {keys}", "dim"), indent=4, hang=2)


def _typed(parameter: Parameter) -> str:
    if parameter.default in (None, ""):
        return parameter.name
    return f"{parameter.name}={spelled(parameter.default)}"
