"""Real servers that start quickly, for killing and racing, and a client for their JSON API."""

import json
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from multiprocessing import get_context

from astragal.table import Database, Table
from astragal.web.server import listen, server

# Each is forked from one process that has done the importing.
_FORKS = get_context("forkserver")
_FORKS.set_forkserver_preload(["astragal.web.server", "astragal.games.d6", "astragal.games.moons"])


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
