import gc
import sys
import tomllib
from importlib.metadata import entry_points
from pathlib import Path

import pytest

from astragal import api
from astragal.rules import game as games
from astragal.table import database
from tests.databases import KINDS, places

SKERRY = Path(__file__).parents[1] / "examples" / "skerry"

# Solving odds makes millions of small objects that live on. At Python's default thresholds, the
# collector spends a third of the harness's time looking through them.
gc.set_threshold(200_000, 30, 100)


def _forget_games():
    for remembered in (games._entry_points, games.find_game, games.checked_game, api._game_names):
        remembered.cache_clear()


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Does what pip would: puts modules on the path, beside a list of entry points."""
    site, loaded = tmp_path / "site", set(sys.modules)

    def install(name, points, files=()):
        (info := site / f"{name}-1.0.dist-info").mkdir(parents=True)
        (info / "METADATA").write_text(f"Name: {name}\nVersion: 1.0\n")
        lines = "".join(f"{id} = {target}\n" for id, target in points.items())
        (info / "entry_points.txt").write_text(f"[astragal.games]\n{lines}")
        for path, text in dict(files).items():
            (site / path).parent.mkdir(exist_ok=True)
            (site / path).write_text(text, encoding="utf-8")
        monkeypatch.syspath_prepend(site)
        _forget_games()

    yield install
    _forget_games()
    for name in sys.modules.keys() - loaded:
        if str(site) in (getattr(sys.modules[name], "__file__", None) or ""):
            del sys.modules[name]


@pytest.fixture
def skerry(install, monkeypatch):
    """The example game, unless pip really has installed it."""
    if "skerry" not in entry_points(group="astragal.games").names:
        project = tomllib.loads((SKERRY / "pyproject.toml").read_text())["project"]
        monkeypatch.syspath_prepend(SKERRY)
        install("skerry", project["entry-points"]["astragal.games"])
    return games.find_game("skerry")


@pytest.fixture(params=KINDS)
def new_database(request, tmp_path, monkeypatch):
    """Gives the address of an empty database each time that it is called."""
    monkeypatch.setattr(database, "default_path", lambda: tmp_path / "astragal.sqlite")
    with places(request.param, tmp_path) as new:
        yield new
