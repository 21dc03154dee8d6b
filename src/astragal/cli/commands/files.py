"""The commands that export and import."""

from typing import Any

import click

from astragal.cli.commands.completing import files
from astragal.cli.commands.options import (
    database_option,
    json_flag,
)
from astragal.cli.usage import at_most, not_blank, value_option, whole_number
from astragal.errors import Refusal


@click.command()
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


@click.command("import")
@click.argument("words", nargs=-1, metavar="FILE", shell_complete=files)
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
