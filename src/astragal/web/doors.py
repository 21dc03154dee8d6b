"""The ways in from other devices: this network, and a tunnel from the internet."""

import re
import shutil
import subprocess
from collections.abc import Callable, Sequence
from queue import Empty, SimpleQueue
from threading import Lock, Thread

from astragal.errors import Refusal
from astragal.web.addresses import origin, reachable_at

TUNNEL_WAIT = 30
# Its error messages name api.trycloudflare.com, which is no tunnel.
_TUNNEL = re.compile(r"https://(?!api\.)[a-z0-9-]+\.trycloudflare\.com")
Listen = Callable[[str], None]


class Doors:
    """`origins` are the addresses that it was started with. `listen` adds one while it runs, and
    `local` is where a tunnel reaches it. If they are `fixed`, no more can be opened."""

    def __init__(
        self,
        origins: Sequence[str] = (),
        port: int = 0,
        local: str = "",
        listen: Listen | None = None,
        fixed: bool = False,
    ) -> None:
        self.fixed = fixed
        self.lan, self.tunnel = list(origins), ""
        self._port, self._local, self._listen = port, local, listen
        self._process: subprocess.Popen[str] | None = None
        self._lock = Lock()

    @property
    def origins(self) -> list[str]:
        running = self._process is not None and self._process.poll() is None
        return [self.tunnel] * (running and bool(self.tunnel)) + self.lan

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
                text=True,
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
