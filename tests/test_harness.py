"""The harness, over every installed game and the toy game."""

from importlib import import_module
from pathlib import Path

import pytest

from astragal.rules.game import installed_games
from astragal.table.reckoning import at_once
from astragal.testing import CHECKS, check_secrets, explore
from astragal.web.screen import Screen
from tests.toy_game import GAME

GAMES = [
    # One worker takes all of a game's checks, so that it is explored once.
    pytest.param(game, id=game.id, marks=pytest.mark.xdist_group(game.id))
    for game in (*installed_games(), GAME)
]


@pytest.fixture(scope="module", params=GAMES)
def tour(request):
    game = request.param
    has_leads = (Path(__file__).parent / "games" / game.id / "leads.py").exists()
    leads = import_module(f"tests.games.{game.id}.leads").LEADS if has_leads else ()
    return explore(game, leads=leads)


def page(table, seat):
    return repr(Screen(table, seat, buttons=False, reckon=at_once).regions()).encode()


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.__name__)
def test_game(tour, check):
    if check is check_secrets and tour.game is not GAME:
        check(tour, observe=page)
    else:
        check(tour)
