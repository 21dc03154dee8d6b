"""The command line. Each command imports what it needs when it runs, so that a roll is quick."""

import os
import sys
from collections.abc import Callable, Sequence

from astragal.cli import streams
from astragal.cli.roll_and_odds import run_odds, run_roll
from astragal.errors import Refusal

REFUSED = 2
# What a shell reports for SIGINT and SIGPIPE.
INTERRUPTED, PIPE_CLOSED = 130, 141
_QUICK: dict[str, Callable[[list[str], bool], None]] = {"roll": run_roll, "odds": run_odds}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and give its exit status."""
    streams.prepare()
    try:
        status = _run(list(sys.argv[1:] if arguments is None else arguments))
        streams.flush()
    except OSError as error:
        if not streams.is_closed_pipe(error):
            raise
        streams.discard()
        return PIPE_CLOSED
    except KeyboardInterrupt:
        return INTERRUPTED
    return status


def _run(arguments: list[str]) -> int:
    try:
        return 0 if _ran_quickly(arguments) else _run_with_click(arguments)
    except Refusal as refusal:
        streams.complain(str(refusal))
        return REFUSED


def _ran_quickly(arguments: list[str]) -> bool:
    """Run a roll or odds that has no flag but --json. Loading click would double its time."""
    run = _QUICK.get(arguments[0]) if arguments else None
    words = [word for word in arguments[1:] if word != "--json"]
    if run is None or any(word.startswith("-") for word in words):
        return False
    run(words, "--json" in arguments)
    return True


def _run_with_click(arguments: list[str]) -> int:
    from astragal.cli.commands import astragal
    from astragal.cli.commands.completing import ASKED_BY, answer_the_shell
    from astragal.cli.usage import invoke

    if instruction := os.environ.get(ASKED_BY):
        return answer_the_shell(astragal, instruction)
    return invoke(astragal, arguments)
