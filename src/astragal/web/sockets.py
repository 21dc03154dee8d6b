"""Listening for connections, and holding many of them, in the same way on every system."""

import asyncio
import errno
import os
import socket
import sys
from contextlib import suppress
from selectors import SelectorKey, SelectSelector
from time import sleep

from astragal.errors import Refusal, quote

USUAL_PORT = 8420
OPEN_FILES = 4096
SELECTED_AT_ONCE = 500
POLL = 0.01


def listen(host: str, port: int | None) -> socket.socket:
    """With no port given, the usual one, or else the next that is free."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for number in range(USUAL_PORT, USUAL_PORT + 20) if port is None else (port,):
        if port is None and _is_taken(number):
            continue
        try:
            listener = socket.create_server((host, number), family=family)
        except (OSError, TypeError) as error:
            if getattr(error, "errno", None) != errno.EADDRINUSE:
                raise Refusal(
                    f"Astragal cannot listen on {quote(host)}, port {number} ({_cause(error)}); "
                    "try another --host or --port."
                ) from None
        else:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise Refusal(f"Port {number} is in use; stop what is using it, or pick another with --port.")


def _is_taken(port: int) -> bool:
    """Windows reserves ports at random. It and macOS also let two programs share one if only one
    of them names its address, and the host's link would then open the wrong program."""
    try:
        for address in ("127.0.0.1", "0.0.0.0"):
            with socket.socket() as probe:
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
                probe.bind((address, port))
    except OSError as error:
        return error.errno in (errno.EADDRINUSE, errno.EACCES)
    return False


def _cause(error: Exception) -> str:
    code = getattr(error, "errno", None)
    if not code or isinstance(error, socket.gaierror) or code < 0 or code == errno.EADDRNOTAVAIL:
        return "no such address"
    # Windows numbers its socket errors apart, and strerror does not know them.
    return str(getattr(error, "strerror", "")).partition(" (while")[0] or f"error {code}"


def allow_many_files() -> None:
    """A Mac's Terminal allows 256, and each phone holds several."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
        if soft != resource.RLIM_INFINITY and soft < wanted:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def windows_loop() -> asyncio.AbstractEventLoop:
    """Windows' usual loop stops listening for good if a phone drops out while it is connecting
    (CPython's gh-93821), and cannot share a socket between workers."""
    return asyncio.SelectorEventLoop(ManySockets())


class ManySockets(SelectSelector):
    """On Windows, `select` raises if it is given more than 512."""

    def select(self, timeout: float | None = None) -> list[tuple[SelectorKey, int]]:
        if len(self.get_map()) <= SELECTED_AT_ONCE:
            return super().select(timeout)
        keys, ready = list(self.get_map().values()), []
        for start in range(0, len(keys), SELECTED_AT_ONCE):
            with SelectSelector() as some:
                for key in keys[start : start + SELECTED_AT_ONCE]:
                    some.register(key.fileobj, key.events, key.data)
                ready += some.select(0)
        if not ready:
            sleep(POLL if timeout is None else min(max(timeout, 0), POLL))
        return ready
