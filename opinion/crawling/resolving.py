"""Connect to the very address that was checked, so that a name cannot change its meaning in between."""

import asyncio
import socket
import time
from collections.abc import Sequence

from scrapy.resolver import CachingThreadedResolver
from twisted.internet.defer import Deferred, succeed

from opinion.scoring.experience import Recent

_KEPT_SECONDS = 300
_addresses: Recent[tuple[str, float]] = Recent(20_000)  # One for the process, like the reactor that asks.


async def resolve(host: str, timeout: float) -> str:
    address, until = _addresses.get(host) or ("", 0.0)
    if time.monotonic() >= until:
        lookup = asyncio.get_running_loop().getaddrinfo(host, None, family=socket.AF_INET, type=socket.SOCK_STREAM)
        address = str((await asyncio.wait_for(lookup, timeout))[0][4][0])
        _addresses.put(host, (address, time.monotonic() + _KEPT_SECONDS))
    return address


class CheckedResolver(CachingThreadedResolver):
    def getHostByName(self, name: str, timeout: Sequence[int] = ()) -> Deferred[str]:
        known = _addresses.get(name)
        return succeed(known[0]) if known else super().getHostByName(name, timeout)
