"""/roll, and what it and /odds suggest: notation, or any installed game's core roll."""

from astragal import api
from astragal.analysis.core_rolls import EmptyTable, Rolled, find_action, names_a_roll
from astragal.dice import notation
from astragal.discord.cards import told
from astragal.discord.offers import matching
from astragal.discord.pages import LONGEST_OPTION, Entry, Page
from astragal.discord.text import aside, bold, clip, joined, lines, plain
from astragal.discord.visits import Visit
from astragal.errors import spelled
from astragal.rules.actions import Action
from astragal.rules.game import installed_games
from astragal.table import Act
from astragal.table.common import roll as at_the_table

LONGEST_BREAKDOWN, LONGEST_TOTAL = 1000, 200


def roll(visit: Visit, typed: str, private: bool) -> Page | None:
    """Notation from someone with a seat goes into the story, and so needs no reply."""
    what = api.subject(*api.take_inputs([typed]))
    if isinstance(what, str) and not private and visit.is_seated:
        visit.table.act(visit.seat, Act(at_the_table.id, None, {"notation": what}, visit.scene))
        return None
    dice = visit.table.dice
    result = notation.roll(what, dice) if isinstance(what, str) else what.roll(dice)
    if not isinstance(result, Rolled):
        total = bold(clip(str(result.total).replace("-", "−"), LONGEST_TOTAL))
        breakdown = plain(clip(result.breakdown, LONGEST_BREAKDOWN))
        return Page(lines(joined(total, aside(result.comment)), breakdown))
    assert not isinstance(what, str)
    said = any(line.headline == result.label for line in result.lines)
    text = lines(
        joined(bold(what.title), aside(what.given)),
        *map(told, result.lines),
        not said and bold(result.label),
    )
    return Page(text, tone=what.action.outcome(result.outcome).tone)


def suggest(typed: str) -> list[Entry]:
    """Discord puts a suggestion's label in the box, so each is the whole of what to type."""
    words = typed.split()
    if len(words) < 2 or not names_a_roll(words[0], words[1]):
        every = ((game, action) for game in installed_games() for action in game.rolls)
        rolls = matching((_entry(f"{g.id} {a.id}", g.name) for g, a in every), typed)
        own = [_entry(typed.strip())] if words and any(c.isdigit() for c in typed) else []
        return [e for e in dict.fromkeys(own + rolls) if len(e.key) <= LONGEST_OPTION]
    game, action = find_action(words[0], words[1:2])
    table = EmptyTable(game, action, {})
    given = {word.partition("=")[0] for word in words[2:]}
    unfinished = words[-1] if len(words) > 2 and not typed.endswith(" ") else ""
    start = " ".join(words[:-1] if unfinished else words)
    found = [start] * (not unfinished and all(n in given for n in _required(action)))
    for name, parameter in action.parameters.items():
        if name in given and not unfinished.startswith(f"{name}="):
            continue
        values = parameter.input.options(table.world, table.blank) or parameter.input.possible()
        pairs = (f"{name}={spelled(value)}" for value in values)
        found += [f"{start} {pair}" for pair in pairs if pair.startswith(unfinished)]
    return [_entry(each) for each in found if len(each) <= LONGEST_OPTION]


def _required(action: Action) -> list[str]:
    return [name for name, parameter in action.parameters.items() if parameter.required]


def _entry(words: str, note: str = "") -> Entry:
    return Entry(words, words, note)
