"""The commands for rolls and odds."""

from typing import Any

import click

from astragal.cli.commands.completing import core_rolls
from astragal.cli.commands.options import (
    NOTATION,
    depth_option,
    json_flag,
    rules_option,
    workers_option,
)
from astragal.cli.roll_and_odds import run_odds, run_roll
from astragal.cli.subjects import refuse_spaced_faces
from astragal.cli.usage import refuse_stray_options, value_option, whole_number

_SUBJECT = "NOTATION | GAME ROLL [KEY=VALUE]..."


@click.command(context_settings=NOTATION)
@click.argument("words", nargs=-1, metavar=_SUBJECT, shell_complete=core_rolls)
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


@click.command(context_settings=NOTATION)
@click.argument("words", nargs=-1, metavar=_SUBJECT, shell_complete=core_rolls)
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


@click.command(context_settings=NOTATION)
@click.argument(
    "words", nargs=-1, metavar="NOTATION | GAME ROLL  KEY=VALUES...", shell_complete=core_rolls
)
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
