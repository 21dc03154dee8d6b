"""A roll, for people."""

from typing import TYPE_CHECKING

from astragal.cli.rows import print_rows
from astragal.dice.notation import Roll

if TYPE_CHECKING:
    from astragal.analysis.core_rolls import CoreRoll, Rolled


def show_roll(what: "str | CoreRoll", result: "Roll | Rolled") -> None:
    if isinstance(result, Roll):
        total, comment = (str(result.total), "bold"), (result.comment, "dim")
        print_rows([[result.breakdown, " = ", total, "  ", comment]])
        return
    from astragal.cli.terminal import TONES, Terminal, heading, told

    assert not isinstance(what, str)
    out = Terminal()
    out.say(heading(what))
    for line in result.lines:
        out.say(told(line), indent=2, hang=2)
    out.say((result.label, f"bold {TONES[what.action.outcome(result.outcome).tone]}"))
