"""A forecast in a few lines."""

from astragal.discord.text import aside, bold, joined, lines, plain
from astragal.table.forecasts import Forecast
from astragal.table.wording import by_value, highlights, percent

MOST_CONSEQUENCES = 3


def outcomes(forecast: Forecast, wants: str = "success") -> str:
    if forecast.unsure:
        heading, cases = by_value(forecast, wants)
        each = joined(*(f"{plain(value)}: {bold(chance)}" for value, chance in cases))
        return lines(plain(heading), each)
    every = forecast.cases[0].outcomes
    if len(every) == 1:
        return plain(every[0].label)
    return joined(*(f"{plain(o.label)} {bold(percent(o.chance))}" for o in every))


def consequences(forecast: Forecast) -> str:
    return aside(joined(*(text for text, _ in highlights(forecast)[:MOST_CONSEQUENCES]), by="; "))


def odds(forecast: Forecast | None, wants: str = "success", telling: bool = True) -> str:
    return lines(telling and outcomes(forecast, wants), consequences(forecast)) if forecast else ""
