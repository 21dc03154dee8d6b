"""Reading flags and arguments, and refusing bad ones in one sentence."""

import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

from astragal.errors import Refusal, listing, quote, unknown

F = TypeVar("F", bound=Callable[..., Any])


class Commands(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] == "help":
            args = [*args[1:2], "--help"]
        elif args[0] not in self.commands:
            raise unknown("command", args[0], self.commands)
        return super().resolve_command(ctx, args)


def invoke(commands: click.Group, arguments: list[str]) -> int:
    """Run a command and give its exit status. Whatever click objects to becomes a `Refusal`."""
    try:
        with commands.make_context(commands.name, arguments or ["--help"]) as context:
            commands.invoke(context)
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.UsageError as error:
        raise Refusal(_sentence_for(error)) from None
    return 0


def value_option(
    *names: str, metavar: str, help: str, read: Callable[[str], object] = str
) -> Callable[[F], F]:
    """An option that is None when absent, and is refused when given twice."""

    def once(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> object:
        if len(values) > 1:
            raise Refusal(f"{names[0]} is given twice; keep one.")
        if values and re.match(r"--[a-z]", values[0]):
            raise Refusal(_needs_value(names[0]))
        return read(values[0]) if values else None

    kind = click.Path(readable=False) if metavar in ("FILE", "PATH", "URL") else None  # for Tab
    return click.option(*names, metavar=metavar, help=help, type=kind, multiple=True, callback=once)


def whole_number(flag: str, wanted: str, allowed: range | None = None) -> Callable[[str], int]:
    def read(text: str) -> int:
        if re.fullmatch(r"\s*[-+]?\d{1,100}\s*", text) and (not allowed or int(text) in allowed):
            return int(text)
        raise Refusal(f"{flag} cannot be {quote(text)}; give {wanted}.")

    return read


def not_blank(flag: str) -> Callable[[str], str]:
    def read(text: str) -> str:
        if not text.strip():
            raise Refusal(_needs_value(flag))
        return text

    return read


def at_most(count: int, words: Sequence[str], fix: str) -> None:
    if len(words) > count:
        raise Refusal(f"{quote(words[count])} is one argument too many; {fix}.")


def refuse_stray_options(arguments: Sequence[str], context: click.Context) -> None:
    """For a command that lets every unknown option through, as notation may start with a minus."""
    for argument in arguments:
        if argument == "-h":
            click.echo(context.get_help())
            context.exit()
        if re.match(r"--?(?!d[\df%({])[a-z]", argument, re.IGNORECASE):
            raise unknown_option(argument, context)


def unknown_option(name: str, context: click.Context) -> Refusal:
    options = (p for p in context.command.get_params(context) if isinstance(p, click.Option))
    return unknown("option", name.partition("=")[0], [max(o.opts, key=len) for o in options])


def _sentence_for(error: click.UsageError) -> str:
    if isinstance(error, click.NoSuchOption) and error.ctx:
        return str(unknown_option(error.option_name, error.ctx))
    if isinstance(error, click.BadOptionUsage):
        if "does not take" in error.message:
            return f"{error.option_name} takes no value; write it alone."
        return _needs_value(error.option_name)
    if error.ctx and isinstance(error.ctx.command, click.Group):
        return f"A command is missing; choose {listing(error.ctx.command.commands, 'or')}."
    command = error.ctx.command_path if error.ctx else "astragal"
    return f"{error.format_message().rstrip('.')}; see “{command} --help”."


def _needs_value(flag: str) -> str:
    return f"{flag} has no value; write one after it, or leave it out."
