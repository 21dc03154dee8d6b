"""The commands that list a game, or play it with no one at the table."""

from typing import Any

import click

from astragal.cli.commands.completing import files, game_names
from astragal.cli.commands.options import (
    json_flag,
    rules_option,
    workers_option,
)
from astragal.cli.streams import complain, flush, print_json
from astragal.cli.usage import at_most, not_blank, value_option, whole_number
from astragal.errors import Refusal


@click.command()
@click.argument("words", nargs=-1, metavar="[GAME]", shell_complete=game_names)
def games(words: tuple[str, ...]) -> None:
    """List the games, or one game's actions and inputs."""
    at_most(1, words, "name one game")
    from astragal.cli.show_games import show_game, show_games
    from astragal.rules.game import broken_games, checked_game, installed_games

    if words:
        show_game(checked_game(words[0]))
    else:
        show_games(installed_games())
        flush()
        for reason in broken_games():
            complain(reason)


@click.command()
@click.argument(
    "words",
    nargs=-1,
    metavar="GAME | CAMPAIGN | SCRIPT.toml  [KEY=VALUE]...",
    shell_complete=game_names,
)
@value_option("--party", metavar="NAMES", help="Who is in the party; those in play unless given.")
@value_option("--foes", metavar="NAMES", help="Whom they fight; NAME:3 is three of one foe.")
@value_option("--scene", metavar="NAME", help="Whose cast; the scene being played unless given.")
@value_option(
    "--database", metavar="URL", help="Where the campaign is kept.", read=not_blank("--database")
)
@value_option(
    "--fights",
    metavar="N",
    help="How many to sample; 1000 unless given.",
    read=whole_number("--fights", "a whole number, such as 10000"),
)
@value_option(
    "--seed",
    metavar="N",
    help="Sample the same fights every time.",
    read=whole_number("--seed", "a whole number"),
)
@workers_option
@click.option("--sample", is_flag=True, help="Sample even a fight that can be solved exactly.")
@rules_option
@json_flag
def simulate(words: tuple[str, ...], **flags: Any) -> None:
    """Test a fight: who wins, how long it takes and who falls.

    The cast is that of a game's ready table, of a campaign, or of a script's end. Each KEY is a
    choice of tactics or a house rule; “astragal games GAME” lists them.

    \b
    astragal simulate w5
    astragal simulate d6 --party osric,yara --foes hound:3 first=foes
    astragal simulate "Friday night" --fights 10000 --seed 7
    """
    from astragal.cli.simulating import run_simulation

    run_simulation(words, **flags)


@click.command()
@click.argument("words", nargs=-1, metavar="SCRIPT.toml", shell_complete=files)
@value_option("--as", "seat", metavar="SEAT", help="Show what this seat sees, not the GM.")
@json_flag
@click.pass_context
def play(context: click.Context, words: tuple[str, ...], seat: str | None, as_json: bool) -> None:
    """Play a script at a table, and check what it expects."""
    at_most(1, words, "play one script at a time")
    if not words:
        raise Refusal("There is no script to play; name one, as in astragal play fight.toml.")
    from astragal.exchange.script_files import read_script
    from astragal.table.script import play_script

    played = play_script(read_script(words[0]), seat)
    if as_json:
        from astragal.cli.as_json import played_json

        print_json(played_json(played))
    else:
        from astragal.cli.show_play import show_played

        show_played(played)
    flush()
    for failure in played.failures:
        complain(str(failure))
    context.exit(1 if played.failures else 0)
