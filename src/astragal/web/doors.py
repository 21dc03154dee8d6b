"""The ways in from other devices: this network, a tunnel from the internet, and a proxy."""

import re
import shutil
import subprocess
from collections.abc import Callable, Sequence
from queue import Empty, SimpleQueue
from threading import Lock, Thread

from astragal.errors import Refusal
from astragal.web.addresses import is_loopback, name_in, origin, own_names, reachable_at

TUNNEL_WAIT = 30
# Its error messages name api.trycloudflare.com, which is no tunnel.
_TUNNEL = re.compile(r"https://(?!api\.)[a-z0-9-]+\.trycloudflare\.com")
LOOPBACK = ("127.0.0.1", "::1")
Listen = Callable[[str], None]


class Doors:
    """`origins` are the addresses that it was started with. `listen` adds one while it runs, and
    `local` is where a tunnel reaches it. If they are `fixed`, no more can be opened. `public`
    is its address in the world, and `proxies` are believed about whom a request is from."""

    def __init__(
        self,
        origins: Sequence[str] = (),
        port: int = 0,
        local: str = "",
        listen: Listen | None = None,
        fixed: bool = False,
        public: str = "",
        proxies: Sequence[str] = (),
    ) -> None:
        self.fixed, self.public = fixed, public
        self.proxies, self._told_of_proxies = proxies or LOOPBACK, bool(proxies)
        self.lan, self.tunnel = list(origins), ""
        self._port, self._local, self._listen = port, local, listen
        self._process: subprocess.Popen[str] | None = None
        self._lock = Lock()

    @property
    def outside(self) -> list[str]:
        process = self._process
        running = process is not None and process.poll() is None
        return [each for each in (self.public, self.tunnel * running) if each]

    @property
    def origins(self) -> list[str]:
        return self.outside + self.lan

    @property
    def proxied(self) -> bool:
        """Otherwise, what comes from loopback may be a stranger's own words, passed on whole."""
        return bool(self.public or self.tunnel or self._told_of_proxies)

    def is_secure(self, host: str) -> bool:
        return f"https://{host.lower()}" in (self.public, self.tunnel)

    def answers_to(self, name: str, came_to: str) -> bool:
        """`came_to` is the address on which the request arrived."""
        if name and (name == came_to or is_loopback(name) or name in own_names()):
            return True
        given = (self.public, self.tunnel, self._local, *self.lan)
        return any(name == name_in(each.partition("://")[2]) for each in given if each)

    def _check_not_fixed(self) -> None:
        if self.fixed:
            raise Refusal("This server has several workers; start it with the address to use.")

    def open_lan(self) -> None:
        self._check_not_fixed()
        with self._lock:
            if self.lan:
                return
            addresses = reachable_at("0.0.0.0")
            if not addresses or self._listen is None:
                raise Refusal("This computer is on no network; join your Wi-Fi and try again.")
            for address in addresses:
                self._listen(address)
                self.lan.append(origin(address, self._port))

    def open_tunnel(self) -> None:
        self._check_not_fixed()
        with self._lock:
            if self.tunnel in self.origins:
                return
            if (program := shutil.which("cloudflared")) is None:
                raise Refusal(
                    "Playing over the internet needs Cloudflare’s free cloudflared program; "
                    "install it from github.com/cloudflare/cloudflared, and tap again."
                )
            command = [program, "tunnel", "--no-autoupdate", "--url", self._local]
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
            )
            found: SimpleQueue[str] = SimpleQueue()
            Thread(target=_read, args=(self._process, found), daemon=True).start()
            try:
                self.tunnel = found.get(timeout=TUNNEL_WAIT)
            except Empty:
                self.tunnel = ""
            if not self.tunnel:
                self.close_tunnel()
                raise Refusal("cloudflared gave no address; check that you are online, and retry.")

    def close_tunnel(self) -> None:
        process, self._process, self.tunnel = self._process, None, ""
        if process:
            process.kill()
            process.wait()


def _read(process: subprocess.Popen[str], found: SimpleQueue[str]) -> None:
    """To the end, or it would block on a full pipe."""
    assert process.stdout is not None
    with process.stdout as lines:
        for line in lines:
            if address := _TUNNEL.search(line):
                found.put(address[0])
    found.put("")
