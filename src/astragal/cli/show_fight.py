"""What a simulation found, as sentences and bars."""

from collections.abc import Mapping
from fractions import Fraction

from rich.cells import cell_len, set_cell_size

from astragal.analysis.findings import Findings
from astragal.analysis.simulation import Chance
from astragal.cli.streams import inert
from astragal.cli.terminal import TONES, Terminal
from astragal.dice.figures import bar, percent
from astragal.errors import listing, spelled
from astragal.rules.fields import fields_of

BAR, WIDEST = 20, 28


def show_findings(title: str, given: Mapping[str, object], found: Findings) -> None:
    out, tactics = Terminal(), found.tactics
    names = [fate.name for side in found.who_falls for fate in side.fates]
    labels = [*names, *(outcome.label for outcome in found.endings)]
    width = min(WIDEST, max(cell_len(inert(label)) for label in labels))

    def row(label: str, chance: Chance, style: str) -> None:
        low, high = (percent(Fraction(end)) for end in chance[1:])
        interval = f"  {low:>7} to {high:<7}" if found.sampled else ""
        name, drawn = set_cell_size(inert(label), width), (bar(chance.value, BAR), style)
        out.row(f"  {name}  {percent(chance.value):>7}", (interval, "dim"), "  ", drawn)

    rules = " ".join(f"{name}={value}" for name, value in given.items() if "." in name)
    out.say((title, "bold"), "  ", (rules, "dim"))
    sides = [listing(fate.name for fate in side) for side in (found.party, found.foes) if side]
    out.say(f"{' against '.join(sides)}.")
    out.say()
    out.say((found.headline, "bold"))
    for outcome, chance in found.endings.items():
        row(outcome.label, chance, TONES[outcome.tone])

    if found.length:
        out.say()
        out.say((found.how_long, "bold"))
        bars = found.length.bars
        for label, share in bars.items() if len(bars) > 1 else ():
            rounds = f"{label} {tactics.round_name}{'s' * (label != '1')}"
            height = bar(share / max(bars.values()), BAR)
            out.row(f"  {rounds:<{width}}  {percent(share):>7}  ", (height, "cyan"))

    for side in found.who_falls:
        out.say()
        out.say((side.heading, "bold"), "  ", (side.only_way, "dim"))
        for fate in side.fates:
            row(fate.name, fate.falls, TONES[side.tone])
            if fate.how and not side.only_way:
                ways = (f"{word} {percent(chance.value)}" for word, chance in fate.how.items())
                out.say((", ".join(ways), "dim"), indent=4)

    out.say()
    choices = (f"{name}={spelled(getattr(tactics, name))}" for name in fields_of(type(tactics)))
    out.say(("Tactics", "bold"), "  ", (" ".join(choices), "dim"))
    for sentence in tactics.stated():
        out.say(sentence, indent=2)
    out.say()
    out.say(_method(found))


def _method(found: Findings) -> str:
    if not found.sampled:
        return f"Exact: every way that the {found.noun} can go is counted."
    played = f"{found.sampled:,} {found.noun}{'s' * (found.sampled > 1)}"
    mean = f", and the average length is within {found.length.margin:.2f}" if found.length else ""
    return (
        f"Sampled from {played}; --seed {found.seed} repeats them. "
        f"19 times in 20, a true chance is within its interval{mean}."
    )
