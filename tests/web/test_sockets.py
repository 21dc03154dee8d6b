"""Finding a port, and holding many connections."""

import errno
import selectors
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest

from astragal import Refusal
from astragal.web import sockets


@pytest.fixture
def usual_port(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as free:
        monkeypatch.setattr(sockets, "USUAL_PORT", free.getsockname()[1])
    return sockets.USUAL_PORT


def port_found(host):
    with sockets.listen(host, None) as listener:
        return listener.getsockname()[1]


@pytest.mark.skipif(sys.platform == "darwin", reason="A Mac has only one loopback address.")
def test_the_usual_port_is_not_shared_with_a_program_on_another_address(usual_port):
    assert port_found("127.0.0.2") == usual_port
    with socket.create_server(("127.0.0.1", usual_port)):
        assert port_found("127.0.0.2") > usual_port


def test_a_port_that_windows_has_reserved_is_passed_over(usual_port, monkeypatch):
    class Reserving(socket.socket):
        def bind(self, address):
            if address[1] == usual_port:
                raise OSError(errno.EACCES, "Forbidden by its access permissions")
            super().bind(address)

    monkeypatch.setattr(socket, "socket", Reserving)
    assert port_found("127.0.0.1") > usual_port
    with pytest.raises(Refusal, match=r"\(Forbidden by its access permissions\); try another"):
        sockets.listen("127.0.0.1", usual_port)


def test_more_sockets_than_select_takes_are_all_heard(monkeypatch):
    select = selectors.SelectSelector._select

    def only_four(_, readers, *rest):
        assert len(readers) <= 4
        return select(*[_] * (sys.platform == "win32"), readers, *rest)

    monkeypatch.setattr(selectors.SelectSelector, "_select", only_four)
    monkeypatch.setattr(sockets, "SELECTED_AT_ONCE", 4)
    with ExitStack() as stack, sockets.ManySockets() as many:
        pairs = [[stack.enter_context(end) for end in socket.socketpair()] for _ in range(9)]
        for number, (ours, _) in enumerate(pairs):
            many.register(ours, selectors.EVENT_READ, number)
        assert many.select(0) == []
        for number in (0, 4, 8):
            pairs[number][1].send(b".")
            pairs[number][0].recv(1, socket.MSG_PEEK)
        assert [key.data for key, _ in many.select()] == [0, 4, 8]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit.")
@pytest.mark.parametrize(("hard", "allowed"), [(1000, 1000), (256, 256)])
def test_a_low_limit_on_open_files_is_raised_as_far_as_it_may_be(hard, allowed):
    code = (
        "from resource import *; from astragal.web.sockets import allow_many_files; "
        f"setrlimit(RLIMIT_NOFILE, (256, {hard})); allow_many_files(); "
        "print(getrlimit(RLIMIT_NOFILE)[0])"
    )
    assert int(subprocess.check_output([sys.executable, "-c", code])) == allowed
