"""The example game, which Astragal knows only by its entry point."""

import pytest

from astragal.analysis.workers import Workers
from tests.discord.group import labels


@pytest.fixture
def workers(skerry):
    """One that began before the game was installed would not find it."""
    with Workers(1) as workers:
        yield workers


async def test_it_is_played_in_discord(skerry, playing):
    async with playing("skerry") as group:
        ana = await group.in_discord("Ana", "tor")
        assert "Lands the mail **50%**" in await ana.slash(
            "do", action="row", **{"with": "swell=2"}
        )
        group.rolls(5, 1, 1)
        assert "75%" in await ana.press(next(x for x in labels(ana.shown) if "Roll" in x))
        group.rolls(6, 2)
        await ana.press("Spend 1 Breath")
        assert "**Lands the mail**" in group.story()[-1] and "Breath 3 → 2" in group.story()[-1]
        assert "Second Thoughts" in await ana.slash("sheet")
        assert "68.75%" in await ana.slash("odds", what="skerry row oars=4")
