"""How we name ourselves to servers, and which addresses we refuse to visit."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

from ada_url import URL

ROBOTS_NAME = "opinion"
USER_AGENT = f"{ROBOTS_NAME}/0.1 (topic monitor; obeys robots.txt)"

_CARRY_IPV4 = tuple(map(IPv6Network, ("::ffff:0:0/96", "64:ff9b::/96", "::/96")))


@lru_cache(maxsize=50_000)
def is_private(host: str) -> bool:
    """Whether the host is localhost, or an IP address outside the public internet. Nothing is resolved."""
    name = host.strip("[]").rstrip(".").lower()
    try:
        address = ip_address(name)
    except ValueError:
        return name == "localhost" or name.endswith(".localhost")
    if isinstance(address, IPv6Address):
        if any(address in network for network in _CARRY_IPV4):
            address = IPv4Address(address.packed[-4:])
        elif address.is_site_local:
            return True
        else:
            address = address.sixtofour or address
    return not address.is_global or address.is_multicast


def endpoint(url: str) -> tuple[str, int] | None:
    """The host and port that a browser would connect to; None if this is no http(s) address."""
    try:
        parts = URL(url)
    except ValueError:
        return None
    usual_port = {"http:": 80, "https:": 443}.get(parts.protocol)
    return (parts.hostname, int(parts.port or usual_port)) if usual_port else None


@dataclass(frozen=True)
class AddressRule:
    """Private addresses are refused, except each host and port that the operator gave as a source or seed."""

    given: frozenset[tuple[str, int]] = frozenset()

    @classmethod
    def allowing(cls, urls: Iterable[str]) -> "AddressRule":
        return cls(frozenset(filter(None, map(endpoint, urls))))

    def permits(self, url: str, address: str | None = None) -> bool:
        """`address` is the IP address behind the URL's host. Leave it out under a proxy, or before it is known."""
        target = endpoint(url)
        if target is None:
            return False
        return target in self.given or not (is_private(target[0]) or (address is not None and is_private(address)))
