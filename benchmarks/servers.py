"""Real servers: the command itself, quick ones for killing and racing, and a client for them."""

import json
import re
import subprocess
import sys
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from multiprocessing import get_context

import psutil

from astragal.table import Database, Table
from astragal.web.server import server
from astragal.web.sockets import listen

# Each is forked from one process that has done the importing.
_FORKS = get_context("forkserver")
_FORKS.set_forkserver_preload(["astragal.web.server", "astragal.games.d6", "astragal.games.moons"])


@contextmanager
def serving(where, workers=1):
    """Runs `astragal serve`, and gives its port and the host's key."""
    flags = "--port", "0", "--no-browser", "--database", where, "--workers", str(workers)
    command = sys.executable, "-m", "astragal", "serve", *flags
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            links = (re.search(r":(\d+)/host/(\S+)", line) for line in process.stdout)
            port, key = next(filter(None, links)).groups()
            yield int(port), key
        finally:
            process.terminate()


def over_servers(measure):
    """The sum over every process that this one has started, and that those have."""
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += measure(process)
    return total


def cpu_seconds():
    """With that of workers that have been stopped."""
    return over_servers(lambda process: sum(process.cpu_times()[:4]))


def _serve(where, listener):
    server(Table(Database(where)), listener, []).run(sockets=[listener])


class Server:
    """Its port stays the same when it is killed and started again."""

    def __init__(self, where):
        self._where, self.port, self.process = where, 0, None

    def start(self):
        with listen("127.0.0.1", self.port) as listener:
            self.port = listener.getsockname()[1]
            self.process = _FORKS.Process(target=_serve, args=(self._where, listener))
            self.process.start()
        assert self.call("GET", "/health") == (200, {"status": "ok"})

    def kill(self):
        self.process.kill()
        self.process.join()

    def call(self, method, path, key="", /, **body):
        return call(self.port, method, path, key, body)


def call(port, method, path, key, body):
    """Gives the status and the reply."""
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        sent = json.dumps(body) if method == "POST" else None
        connection.request(method, path, sent, {"Authorization": f"Bearer {key}"})
        reply = connection.getresponse()
        return reply.status, json.loads(reply.read())


@contextmanager
def running(where):
    started = Server(where)
    started.start()
    try:
        yield started
    finally:
        started.kill()
