"""/odds as text. It runs in a worker, so it does not import discord.py."""

from collections.abc import Sequence

from astragal import api
from astragal.dice.figures import bar, chart, percent, two_places
from astragal.discord.text import aside, bold, clip, joined, lines

BAR, MOST_ROWS, BANDS, WIDEST = 8, 40, 20, 30


def odds_in_words(typed: str) -> str:
    what = api.subject(*api.take_inputs([typed]), comments=False)
    chances = api.odds_of_subject(what, None)
    if not isinstance(what, str):
        rows = [
            (what.outcome(key).label, percent(chance), bar(chance, BAR))
            for key, chance in chances.items()
        ]
        return lines(joined(bold(what.title), aside(what.given)), _table(rows))
    mean, totals = chart(chances, MOST_ROWS, BANDS)
    columns = [(*figures, bar(height, BAR)) for *figures, height in totals]
    heading = joined(bold(what), f"average {clip(two_places(mean), WIDEST)}")
    return lines(heading, _table([("Total", "Chance", "At least", ""), *columns]))


def _table(rows: Sequence[Sequence[str]]) -> str:
    cells = [[clip(cell, WIDEST) for cell in row[:-1]] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    shown = (
        " ".join([*map(str.rjust, row, widths), whole[-1]]).rstrip()
        for row, whole in zip(cells, rows, strict=True)
    )
    return lines("```", *shown, "```")
