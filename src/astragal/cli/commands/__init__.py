"""The commands and their flags."""

import click

from astragal.cli.commands.completing import completion
from astragal.cli.commands.dice import odds, roll, sweep
from astragal.cli.commands.files import export, import_
from astragal.cli.commands.hosting import backup, check, restore, serve
from astragal.cli.commands.playing import games, play, simulate
from astragal.cli.usage import Commands


@click.group(
    cls=Commands,
    commands=[
        serve,
        games,
        roll,
        odds,
        sweep,
        simulate,
        play,
        export,
        import_,
        backup,
        restore,
        check,
        completion,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="astragal", message="astragal %(version)s")
def astragal() -> None:
    """A rules engine and live table for tabletop role-playing games."""
