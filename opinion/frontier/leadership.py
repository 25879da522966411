"""Work that only one process may do at a time."""

import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from opinion.frontier.base import Frontier
from opinion.model import Outage


@contextmanager
def leading(frontier: Frontier, name: str, seconds: float = 30, *, rest: float = 0) -> Iterator[bool]:
    """Whether this process got the named lease, which is renewed until the block ends.

    If the process dies, another can take over after `seconds`. After a normal end nobody can for `rest` seconds.
    """
    token, done = uuid.uuid4().hex, threading.Event()
    if not frontier.hold(name, token, seconds):
        yield False
        return

    def renew() -> None:
        while not done.wait(seconds / 4):
            with suppress(Outage):
                frontier.hold(name, token, seconds)

    renewal = threading.Thread(target=renew, daemon=True)
    renewal.start()
    try:
        yield True
    finally:
        done.set()
        renewal.join()
        with suppress(Outage):
            frontier.hold(name, token, rest)
