import pytest

from tests.databases import KINDS, reused_postgres
from tests.toy_game.table import ToyTable


@pytest.fixture(params=KINDS)
def each_database(request, tmp_path, monkeypatch):
    """Every `ToyTable` of the test is on that kind. Gives a way to get an address for others."""
    if request.param == "sqlite":
        yield lambda: tmp_path / "table.sqlite"
        return
    with reused_postgres() as new:
        monkeypatch.setattr(ToyTable, "new_database", staticmethod(new))
        yield new


@pytest.fixture
def toy(each_database):
    return ToyTable()
