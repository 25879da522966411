"""The one interface to the frontier. Each call is atomic, on the back end's clock, and may raise `Outage`.

URLs are kept in lanes: one for each topic, and one more for each user's spider, whose callbacks only it can run.
Durations are in seconds.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple, Self

MAX_EXPIRIES = 3
RECHECK_SECONDS = 0.05  # How soon a host that is serving a request is asked about again.
WANTED_SECONDS = 1.0  # How long leases stand back for a request that asked for a host's next turn.


class State(StrEnum):
    WAITING = "waiting"
    PROCESSING = "processing"
    ERROR = "error"
    DISCARDED = "discarded"
    DONE = "done"


class Offer(NamedTuple):
    """A URL to queue or, with no payload, to discard.

    It replaces a waiting or discarded entry that has a lower claim or another version of the topic.
    """

    key: str
    host: str
    score: float
    claim: float
    payload: str | None
    again: bool = False  # Replace even a finished or failed entry.


class Lease(NamedTuple):
    key: str
    host: str
    token: str
    payload: str
    attempts: int
    delay: float  # The host's delay. If above 0, the host is held until `release_host`.


class Settlement(NamedTuple):
    lease: Lease
    state: State
    after: float = 0  # When a URL that waits again is due.


class Pace(NamedTuple):
    delay: float  # The least pause between two requests to a host.
    hold: float  # How long a host stays held if it is never released.
    per_host: int = 1  # How many requests the worker may have under way to one host ...
    under_way: Mapping[str, int] = {}  # ... and how many it has.


class Leases(NamedTuple):
    granted: list[Lease]
    abandoned: list[tuple[str, str]]  # Key and payload of URLs whose leases have now expired too often.
    wait: float | None  # Until a URL or a host comes due; None if none will.
    processing: int


class Entry(NamedTuple):
    state: State
    payload: str | None  # Kept only while waiting, processing or in error.


class Frontier(ABC):
    location: str  # For messages; holds no password.

    @abstractmethod
    def admit(self, lane: str, version: str, offers: Sequence[Offer]) -> list[str]:
        """Return the keys of the offers that took effect."""

    @abstractmethod
    def lease(self, lane: str, token: str, count: int, seconds: float, pace: Pace) -> Leases:
        """Reclaim expired leases, then take the best URLs of the hosts that are ready."""

    @abstractmethod
    def renew(self, lane: str, leases: Collection[Lease], seconds: float) -> None: ...

    @abstractmethod
    def settle(self, lane: str, settlements: Sequence[Settlement]) -> list[bool]:
        """End leases, keeping their payloads and attempts. False for each that had been lost."""

    @abstractmethod
    def mark_done(self, lane: str, keys: Collection[str]) -> None:
        """Record pages fetched outside a lease. Those under lease are left to their holders."""

    @abstractmethod
    def entry(self, lane: str, key: str) -> Entry | None: ...

    @abstractmethod
    def tally(self, lane: str) -> dict[State, int]: ...

    @abstractmethod
    def requeue_errors(self, lane: str) -> int: ...

    @abstractmethod
    def forget(self, lane: str, ages: Mapping[State, float]) -> int:
        """Drop the entries that have been in these states for these times or longer."""

    @abstractmethod
    def lanes(self) -> list[str]:
        """Those that have ever held a URL."""

    @abstractmethod
    def take_host(self, host: str, pace: Pace) -> tuple[float, float]:
        """Ask for a host's turn, ahead of leases. Return the wait before asking again (0 if granted) and its delay."""

    @abstractmethod
    def release_host(self, host: str, pause: float) -> None:
        """End a turn. The next one is at least `pause` away."""

    @abstractmethod
    def set_host_delay(self, host: str, delay: float) -> None:
        """Record the delay that a host asks for, for two days."""

    @abstractmethod
    def schedule(self, queue: str, jobs: Mapping[str, float | None], *, replace: bool = True) -> None:
        """Make each job due after that many seconds; None removes it, and 0 asks for it now."""

    @abstractmethod
    def due(self, queue: str, count: int, *, asked_only: bool = False) -> list[str]:
        """The jobs that are due, oldest first. A worker leases one with `hold`."""

    @abstractmethod
    def hold(self, name: str, token: str, seconds: float | None) -> bool:
        """Take or renew a named lease, unless another token has it. 0 seconds lets go; None never expires."""

    @abstractmethod
    def remember(self, name: str, value: str, seconds: float | None) -> None: ...

    @abstractmethod
    def recall(self, name: str) -> str | None:
        """A remembered value, or the token of a named lease."""

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def lanes_of(self, topic: str) -> list[str]:
        return [lane for lane in self.lanes() if lane.partition("/")[0] == topic]

    def counts(self, topic: str) -> dict[State, int]:
        total: Counter[State] = Counter()
        for lane in self.lanes_of(topic):
            total.update(self.tally(lane))
        return {state: total[state] for state in State}

    def retry(self, topic: str) -> int:
        return sum(map(self.requeue_errors, self.lanes_of(topic)))
