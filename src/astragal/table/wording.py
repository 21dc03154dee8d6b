"""Chances and averages in words."""

from fractions import Fraction
from itertools import groupby

from astragal.rules.events import Tone
from astragal.table.forecasts import Forecast, Spread, Step

MOST_COLUMNS = 9
RARE = Fraction(1, 200)


def percent(chance: Fraction) -> str:
    """Never 0% or 100% for what is not impossible or certain."""
    whole = int(chance * 100 + Fraction(1, 2))
    if whole == 0 and chance:
        return "<1%"
    return ">99%" if whole == 100 and chance < 1 else f"{whole}%"


def average(mean: Fraction, signed: object = True) -> str:
    digits = 2 if abs(mean) < Fraction(1, 10) else 1
    text = f"{float(mean):{'+' if signed else ''}.{digits}f}"
    return text.replace("-", "−").removesuffix(".0")


def by_value(forecast: Forecast, wants: str = "success") -> tuple[str, list[tuple[str, str]]]:
    """For odds that turn on a secret: a heading and, if few enough, the chance for each value."""
    secrets, cases = forecast.secrets, forecast.cases
    if len(secrets) != 1 or len(cases) > 24 or len(cases[0].secrets) != 1:
        return f"The chance depends on {' and '.join(secrets)}, which you have not seen.", []
    fails = wants == "failure"
    heading = (
        f"Chance {'that they fail' if fails else 'of success'}, for each possible {secrets[0]}"
    )
    return heading, [
        (case.secrets[0][1], percent(1 - case.success if fails else case.success)) for case in cases
    ]


def columns(spread: Spread) -> list[tuple[str, Fraction, bool]]:
    """Few enough for a phone: each with its words, its chance, and whether it is no change."""
    moves = spread.moves
    low, span = moves[0].value, moves[-1].value - moves[0].value
    width = 1 if len(moves) <= MOST_COLUMNS else span // (MOST_COLUMNS - 2) + 1

    def column(step: Step) -> tuple[int, int]:
        side = (step.value > spread.before) - (step.value < spread.before)
        return side, (step.value - low) // width

    found = []
    for (side, _), group in groupby(spread.after, column):
        steps = list(group)
        words = "–".join(dict.fromkeys((steps[0].words, steps[-1].words)))
        found.append((words, sum((step.chance for step in steps), Fraction(0)), not side))
    return found


def highlights(forecast: Forecast) -> list[tuple[str, Tone]]:
    """The consequences, with each track that can end several ways given as its average, and
    without those that are rare and have no name."""

    def brief(spread: Spread) -> tuple[str, Tone]:
        label = spread.label if spread.field else f"{spread.label}:"
        return f"{label} {average(spread.mean, spread.field)} on average", spread.tone

    wide = {spread.label: spread for spread in forecast.spreads if len(spread.moves) > 1}
    found = [brief(spread) for spread in forecast.spreads if not spread.field]
    for each in forecast.consequences:
        if each.spread in wide:
            found.append(brief(wide[each.spread]))
        elif each.named or each.chance >= RARE:
            chance = f" · {percent(each.chance)}" if each.chance < 1 else ""
            found.append((each.text + chance, each.tone))
    return list(dict.fromkeys(found))
