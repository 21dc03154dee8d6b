"""Completion in a shell."""

from collections.abc import Iterable

import click
from click.shell_completion import CompletionItem, get_completion_class, shell_complete

from astragal.cli.usage import at_most
from astragal.errors import Refusal, listing, unknown

SHELLS = ("bash", "zsh", "fish")
ASKED_BY = "_ASTRAGAL_COMPLETE"


@click.command()
@click.argument(
    "words",
    nargs=-1,
    metavar="SHELL",
    shell_complete=lambda _, __, so_far: _starting(so_far, SHELLS),
)
@click.pass_context
def completion(context: click.Context, words: tuple[str, ...]) -> None:
    """Print a script for Tab completion in bash, zsh or fish.

    \b
    eval "$(astragal completion bash)"      in ~/.bashrc
    eval "$(astragal completion zsh)"       in ~/.zshrc
    astragal completion fish | source       in ~/.config/fish/config.fish
    """
    at_most(1, words, "name one shell")
    if not words:
        raise Refusal(f"There is no shell to complete for; name {listing(SHELLS, 'or')}.")
    if words[0].lower() not in SHELLS or not (shell := get_completion_class(words[0].lower())):
        raise unknown("shell", words[0], SHELLS)
    click.echo(shell(context.find_root().command, {}, "astragal", ASKED_BY).source())


def answer_the_shell(commands: click.Command, instruction: str) -> int:
    return shell_complete(commands, {}, "astragal", ASKED_BY, instruction)


def files(_: click.Context, __: click.Parameter, so_far: str) -> list[CompletionItem]:
    return [CompletionItem(so_far, type="file")]


def game_names(_: click.Context, __: click.Parameter, so_far: str) -> list[CompletionItem]:
    from astragal.rules.game import game_ids

    return _starting(so_far, game_ids())


def core_rolls(context: click.Context, words: click.Parameter, so_far: str) -> list[CompletionItem]:
    from astragal.rules.game import find_game

    if not (given := context.params.get("words")):
        return game_names(context, words, so_far)
    try:
        return [] if given[1:] else _starting(so_far, [r.id for r in find_game(given[0]).rolls])
    except Refusal:
        return []


def _starting(so_far: str, words: Iterable[str]) -> list[CompletionItem]:
    return [CompletionItem(word) for word in words if word.startswith(so_far)]
