"""The commands that run a server and look after its database."""

import click

from astragal.cli.commands.completing import files
from astragal.cli.commands.options import database_option
from astragal.cli.usage import at_most, not_blank, value_option, whole_number
from astragal.errors import Refusal


@click.command()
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


@click.command()
@click.argument("words", nargs=-1, metavar="[FILE]", shell_complete=files)
@database_option
def backup(words: tuple[str, ...], database: str | None) -> None:
    """Copy every campaign to a file, even while the server runs."""
    at_most(1, words, "name one file or folder")
    from astragal.cli.safekeeping import run_backup

    run_backup(words[0] if words else None, database)


@click.command()
@click.argument("words", nargs=-1, metavar="FILE", shell_complete=files)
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


@click.command()
@click.argument("words", nargs=-1, metavar="")
@database_option
@click.pass_context
def check(context: click.Context, words: tuple[str, ...], database: str | None) -> None:
    """Verify that each campaign's log adds up to its records."""
    at_most(0, words, "check takes only --database")
    from astragal.cli.safekeeping import run_check

    context.exit(0 if run_check(database) else 1)
