import asyncio
import inspect
import socket

import pytest

from astragal.analysis.workers import Workers
from astragal.discord import courier, replying
from tests.discord import group


def pytest_pyfunc_call(pyfuncitem):
    test = pyfuncitem.obj
    if not inspect.iscoroutinefunction(test):
        return None
    asyncio.run(
        test(**{name: pyfuncitem.funcargs[name] for name in inspect.signature(test).parameters})
    )
    return True


@pytest.fixture(autouse=True)
def no_other_host(monkeypatch):
    resolve = socket.getaddrinfo

    def only_this_one(host, *rest, **more):
        assert host == "127.0.0.1", f"A test tried to reach {host}"
        return resolve(host, *rest, **more)

    monkeypatch.setattr(socket, "getaddrinfo", only_this_one)


@pytest.fixture(scope="session")
def workers():
    with Workers(1) as workers:
        yield workers


@pytest.fixture
def playing(tmp_path, monkeypatch, workers, caplog):
    """No wait ends by the real clock, however busy this computer is."""
    monkeypatch.setattr(courier, "FIRST_REST", group.REST)
    monkeypatch.setattr(courier, "LONGEST_REST", group.REST)
    monkeypatch.setattr(replying, "ODDS_WITHIN", 50)
    monkeypatch.setattr(replying, "SUGGEST_WITHIN", 50)
    monkeypatch.setattr("astragal.web.app.Workers", lambda _: workers)
    yield lambda game, **more: group.playing(tmp_path / "table.sqlite", game, **more)
    assert [r.getMessage() for r in caplog.get_records("call") if r.levelname == "ERROR"] == []
