"""Where the website listens, and so which host names it answers to."""

import re
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address

from opinion.config import Config
from opinion.urls import host_of


@dataclass(frozen=True)
class Exposure:
    address: str  # The one it is bound to.
    names: frozenset[str]  # The operator's own names for it.
    public_only: bool  # Only the pages that WeChat and mail readers call.

    @property
    def on_loopback(self) -> bool:
        return is_loopback(self.address)

    def answers_to(self, host: str) -> bool:
        """A stranger's name can be pointed at this server (DNS rebinding); a numeric address cannot."""
        name = _name(host)
        return is_loopback(name) or name in self.names or (not self.on_loopback and _numeric(name) is not None)


def read_exposure(config: Config, address: str, public_only: bool) -> Exposure:
    listed = re.split(r"[\s,;]+", config.get("OPINION_ALLOWED_HOSTS") or "")
    names = map(_name, [*listed, config.get("OPINION_PUBLIC_URL") or "", address])
    return Exposure(address, frozenset(filter(None, names)), public_only)


def is_loopback(host: str) -> bool:
    number = _numeric(host) or _numeric(_name(host))
    return number.is_loopback if number else _name(host) == "localhost"


def _name(host: str) -> str:
    return host_of(host if "://" in host else f"http://{host}").strip("[]")


def _numeric(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None
