"""The commands and their flags."""

from typing import Any

import click

from astragal import api
from astragal.cli.roll_and_odds import run_odds, run_roll
from astragal.cli.streams import complain, flush, print_json
from astragal.cli.subjects import refuse_spaced_faces
from astragal.cli.usage import (
    Commands,
    at_most,
    not_blank,
    refuse_stray_options,
    value_option,
    whole_number,
)
from astragal.errors import Refusal

# Without -h, which click would find inside -2d20kh1.
_NOTATION = {"ignore_unknown_options": True, "help_option_names": ["--help"]}
_SUBJECT = "NOTATION | GAME ROLL [KEY=VALUE]..."
json_flag = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")
database_option = value_option(
    "--database", metavar="URL", help="Where campaigns are kept.", read=not_blank("--database")
)
rules_option = value_option(
    "--rules",
    metavar="FILE",
    help="Play by the house rules in this file.",
    read=not_blank("--rules"),
)
depth_option = value_option(
    "--depth",
    metavar="N",
    help=f"How many times a die may explode; {api.DEPTH} unless given.",
    read=whole_number("--depth", "a whole number, 0 or more"),
)
workers_option = value_option(
    "--workers",
    metavar="N",
    help="Use at most this many cores; all unless given.",
    read=whole_number("--workers", "a whole number from 1 to 1024", range(1, 1025)),
)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="astragal", message="astragal %(version)s")
def astragal() -> None:
    """A rules engine and live table for tabletop role-playing games."""


@astragal.command()
@click.argument("words", nargs=-1, metavar="")
@click.option("--lan", is_flag=True, help="Let other devices on your network join.")
@value_option("--host", metavar="H", help="Listen on this address.", read=not_blank("--host"))
@value_option(
    "--port",
    metavar="N",
    help="Listen on this port; 0 picks a free one.",
    read=whole_number("--port", "a whole number from 0 to 65535", range(65536)),
)
@database_option
@value_option(
    "--workers",
    metavar="N",
    help="Run this many server processes; more than 1 needs PostgreSQL.",
    read=whole_number("--workers", "a whole number from 1 to 64", range(1, 65)),
)
@value_option(
    "--public-url",
    metavar="URL",
    help="The address that players use, such as https://table.example.org.",
    read=not_blank("--public-url"),
)
@value_option(
    "--proxy",
    metavar="ADDRESS",
    help="Believe this proxy about whom a request is from; this computer unless given.",
    read=not_blank("--proxy"),
)
@click.option("--no-rate-limits", is_flag=True, help="Lift the rate limits, for a load test.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.option("--discord", is_flag=True, help="Run the bot whose token is ASTRAGAL_DISCORD_TOKEN.")
def serve(
    words: tuple[str, ...],
    lan: bool,
    host: str | None,
    port: int | None,
    database: str | None,
    workers: int | None,
    public_url: str | None,
    proxy: str | None,
    no_rate_limits: bool,
    no_browser: bool,
    discord: bool,
) -> None:
    """Open the web table."""
    at_most(0, words, "serve takes only options, such as --port 8000")
    if lan and host:
        raise Refusal("--lan and --host both say where to listen; keep one.")
    from astragal.discord.starting import bot_from_environment

    bot = bot_from_environment() if discord else None
    from astragal.web.server import serve

    host = "0.0.0.0" if lan else host or "127.0.0.1"
    serve(
        host=host,
        port=port,
        database=database,
        open_browser=not no_browser,
        bot=bot,
        workers=workers or 1,
        public_url=public_url,
        proxy=proxy,
        rate_limits=not no_rate_limits,
    )


@astragal.command()
@click.argument("words", nargs=-1, metavar="[GAME]")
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


@astragal.command(context_settings=_NOTATION)
@click.argument("words", nargs=-1, metavar=_SUBJECT)
@value_option("--dice", metavar="FACES", help="The faces in the order rolled, such as 6,5,1.")
@value_option(
    "--seed",
    metavar="N",
    help="Roll the same faces every time.",
    read=whole_number("--seed", "a whole number"),
)
@rules_option
@json_flag
@click.pass_context
def roll(
    context: click.Context,
    words: tuple[str, ...],
    dice: str | None,
    seed: int | None,
    rules: str | None,
    as_json: bool,
) -> None:
    """Roll dice, or a game's core roll.

    \b
    astragal roll 4d6kh3+2
    astragal roll w5 test pool=7 rage=2 difficulty=4
    """
    refuse_spaced_faces(words, dice)
    refuse_stray_options(words, context)
    run_roll(words, as_json, dice, seed, rules)


@astragal.command(context_settings=_NOTATION)
@click.argument("words", nargs=-1, metavar=_SUBJECT)
@depth_option
@rules_option
@json_flag
@click.pass_context
def odds(
    context: click.Context,
    words: tuple[str, ...],
    depth: int | None,
    rules: str | None,
    as_json: bool,
) -> None:
    """Work out the exact odds of dice, or of a game's core roll.

    \b
    astragal odds 2d20kh1
    astragal odds d6 check pool=3
    """
    refuse_stray_options(words, context)
    run_odds(words, as_json, depth, rules)


@astragal.command(context_settings=_NOTATION)
@click.argument("words", nargs=-1, metavar="NOTATION | GAME ROLL  KEY=VALUES...")
@depth_option
@rules_option
@workers_option
@click.option("--exact", is_flag=True, help="Give exact chances in the table or CSV.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV, for spreadsheets.")
@json_flag
@click.pass_context
def sweep(context: click.Context, /, words: tuple[str, ...], **flags: Any) -> None:
    """Work out exact odds over ranges of inputs and house rules.

    VALUES are a range (1..10, or 5..95:5 in steps), a list (none,best) or all.

    \b
    astragal sweep w5 test pool=1..10 rage=0,2 difficulty=3
    astragal sweep below check target=0..3 rulings.two_always_wins=all
    astragal sweep "{n}d6kh3 >= {target}" n=3..6 target=12,15 --csv
    """
    refuse_stray_options(words, context)
    from astragal.cli.sweeping import run_sweep

    run_sweep(words, **flags)


@astragal.command()
@click.argument("words", nargs=-1, metavar="GAME | CAMPAIGN | SCRIPT.toml  [KEY=VALUE]...")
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


@astragal.command()
@click.argument("words", nargs=-1, metavar="SCRIPT.toml")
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


@astragal.command()
@click.argument("words", nargs=-1, metavar="[CAMPAIGN]")
@value_option("--character", metavar="NAME", help="Only this one.", read=not_blank("--character"))
@value_option("--as", "seat", metavar="SEAT", help="Only what it sees.", read=not_blank("--as"))
@click.option("--public", is_flag=True, help="Only what a spectator sees.")
@value_option("--format", metavar="F", help="json; the story as md or html; or the rolls as csv.")
@value_option(
    "--output",
    "-o",
    metavar="PATH",
    help="A file or a folder; standard output unless given.",
    read=not_blank("--output"),
)
@click.option("--schema", is_flag=True, help="Print the JSON Schema; name a game for its records.")
@database_option
def export(words: tuple[str, ...], schema: bool, **flags: Any) -> None:
    """Save a campaign, a character, the story or the rolls.

    A campaign is given by its name or its id, unless it is the only one.

    \b
    astragal export "The Long Night" -o backup.json
    astragal export --character Osric -o osric.json
    astragal export --as Ana -o story.html
    """
    at_most(1, words, "put a name with spaces in quotes")
    from astragal.cli.exchanging import print_schema, run_export

    if schema and any(flags.values()):
        raise Refusal("--schema takes no other option; write it alone, or with a game.")
    if schema:
        print_schema(words[0] if words else None)
    else:
        run_export(words[0] if words else None, **flags)


@astragal.command("import")
@click.argument("words", nargs=-1, metavar="FILE")
@value_option(
    "--into", metavar="CAMPAIGN", help="For a character or a list.", read=not_blank("--into")
)
@value_option(
    "--list", "kind", metavar="KIND", help="Such as foes or gifts.", read=not_blank("--list")
)
@value_option(
    "--character",
    metavar="NAME",
    help="Whose sheet the list goes on.",
    read=not_blank("--character"),
)
@value_option(
    "--copy-from",
    metavar="CAMPAIGN",
    help="Take the list from there.",
    read=not_blank("--copy-from"),
)
@value_option(
    "--template",
    metavar="PATH",
    help="Save an empty list, as .csv or .xlsx.",
    read=not_blank("--template"),
)
@click.option("--replace", is_flag=True, help="Overwrite what has the same name.")
@click.option("--yes", is_flag=True, help="Do not ask after the preview.")
@value_option("--name", metavar="NAME", help="Rename the campaign.", read=not_blank("--name"))
@value_option(
    "--largest",
    metavar="MB",
    help="Allow a file this large; 100 unless given.",
    read=whole_number("--largest", "a whole number from 1 to 100000", range(1, 100_001)),
)
@database_option
@json_flag
def import_(words: tuple[str, ...], kind: str | None, **flags: Any) -> None:
    """Add a campaign, a character, or a list of foes or items.

    A character may come from another program. A list is CSV, xlsx or plain text; - reads it from
    standard input.

    \b
    astragal import backup.json
    astragal import foundry-actor.json --into "The Long Night"
    astragal import bestiary.xlsx --list foes
    astragal import gifts.csv --list gifts --character Mara
    """
    at_most(1, words, "import one file at a time")
    for flag in ("name", "largest") if kind else ("character", "copy_from", "template", "replace"):
        if flags.pop(flag):
            fix = "is not for a list; leave it out" if kind else "is for a list; add --list"
            raise Refusal(f"--{flag.replace('_', '-')} {fix}.")
    if kind:
        from astragal.cli.exchanging import run_list_import

        return run_list_import(words[0] if words else None, kind, **flags)
    if not words:
        raise Refusal("There is no file to import; name one, as in astragal import backup.json.")
    if words[0].lower().endswith((".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".md")):
        raise Refusal("That file is a list; say of what, as in --list foes.")
    from astragal.exchange.files import LARGEST_CAMPAIGN, MB, check_nesting, read_file

    # Before the rest is loaded, which takes most of a second.
    data = read_file(words[0], "file", (flags.pop("largest") or 0) * MB or LARGEST_CAMPAIGN)
    check_nesting(data, "file")
    from astragal.cli.exchanging import run_import

    return run_import(data, **flags)


@astragal.command()
@click.argument("words", nargs=-1, metavar="[FILE]")
@database_option
def backup(words: tuple[str, ...], database: str | None) -> None:
    """Copy every campaign to a file, even while the server runs."""
    at_most(1, words, "name one file or folder")
    from astragal.cli.safekeeping import run_backup

    run_backup(words[0] if words else None, database)


@astragal.command()
@click.argument("words", nargs=-1, metavar="FILE")
@value_option("--campaign", metavar="NAME", help="Only this one.", read=not_blank("--campaign"))
@database_option
def restore(words: tuple[str, ...], campaign: str | None, database: str | None) -> None:
    """Put back the campaigns in a backup, even while the server runs.

    Other campaigns are left alone, and each one that is replaced is backed up first.
    """
    at_most(1, words, "restore one backup at a time")
    if not words:
        raise Refusal("There is no backup to restore; name a file that astragal backup made.")
    from astragal.cli.safekeeping import run_restore

    run_restore(words[0], campaign, database)


@astragal.command()
@click.argument("words", nargs=-1, metavar="")
@database_option
@click.pass_context
def check(context: click.Context, words: tuple[str, ...], database: str | None) -> None:
    """Verify that each campaign's log adds up to its records."""
    at_most(0, words, "check takes only --database")
    from astragal.cli.safekeeping import run_check

    context.exit(0 if run_check(database) else 1)
