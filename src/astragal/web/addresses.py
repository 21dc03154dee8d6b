"""The addresses at which other devices can reach this computer."""

import re
import socket
from functools import cache
from ipaddress import IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

import ifaddr

from astragal.errors import Refusal, quote

# Adapters made by containers, virtual machines and VPNs, which a phone is seldom on.
# Linux and macOS give a short name, and Windows gives a description.
_VIRTUAL = re.compile(
    r"^(docker|br-|bridge\d{3}|veth|virbr|vme?net|vboxnet|u?tun|tap|wg|zt)"
    r"|virtual|vpn|tunnel|tailscale|wireguard|zerotier|hamachi",
    re.IGNORECASE,
)


def origin(address: str, port: int) -> str:
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def name_in(host: str) -> str:
    """Of a Host header, or nothing if it holds more than a name and a port."""
    found = re.fullmatch(
        r"(?:\[([0-9a-f:.]+)\]|([\w.-]+?)\.?)(?::\d{1,5})?", host.lower(), re.ASCII
    )
    return found[1] or found[2] if found else ""


@cache
def own_names() -> frozenset[str]:
    """What a home network calls this computer."""
    name = socket.gethostname().lower()
    return frozenset({name, f"{name.partition('.')[0]}.local"})


def household(address: str) -> str:
    """One IPv6 customer has 2⁶⁴ addresses."""
    try:
        ip = ip_address(address)
    except ValueError:
        return address[:60]
    if isinstance(ip, IPv6Address):
        return str(ip.ipv4_mapped or ip_network((int(ip), 64), strict=False))
    return address


def read_public_url(text: str) -> str:
    """As a browser would send it in Origin."""
    try:
        url = urlsplit(text.strip())
        name, port = (url.hostname or "").encode("idna").decode(), url.port
    except ValueError:
        url, name, port = urlsplit(""), "", None
    host = f"[{name}]" if ":" in name else name
    usual = {"http": 80, "https": 443}.get(url.scheme)
    if not (usual and name_in(host)) or "@" in url.netloc:
        raise Refusal(
            f"--public-url cannot be {quote(text)}; give one such as https://table.example.org."
        )
    if url.path.strip("/") or url.query or url.fragment:
        raise Refusal(f"--public-url cannot have a path; give {url.scheme}://{url.netloc} alone.")
    return f"{url.scheme}://{host}" + ("" if port in (None, usual) else f":{port}")


def read_proxies(text: str) -> tuple[str, ...]:
    try:
        return tuple(str(ip_network(each.strip(), strict=False)) for each in text.split(","))
    except ValueError:
        raise Refusal(
            f"--proxy cannot be {quote(text)}; give its IP address, or a network such as "
            "10.0.0.0/24."
        ) from None


def reachable_at(listening_on: str) -> list[str]:
    """The likeliest first."""
    if not ip_address(listening_on).is_unspecified:
        return [] if is_loopback(listening_on) else [listening_on]
    found = [
        (bool(_VIRTUAL.search(adapter.nice_name)), not ip.ip.startswith("192.168."), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
        and not (ip_address(ip.ip).is_loopback or ip_address(ip.ip).is_link_local)
    ]
    return [address for *_, address in sorted(found)]
