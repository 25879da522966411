"""One writer at a time for each topic, and a record of its work that the next one can finish."""

import os
import secrets
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field

from opinion.model import OpinionError
from opinion.store.base import Store
from opinion.store.schema.analysis import ANALYSIS_NOTES

_LEASE = 120  # Seconds. A round takes a few.


class Busy(OpinionError):
    """Another process is analysing the topic."""


@dataclass
class Work:
    """What a round has begun. If it is killed, these events are rebuilt and these documents are done again."""

    documents: list[str] = field(default_factory=list)
    events: list[str] = field(default_factory=list)
    merges: dict[str, str] = field(default_factory=dict)  # From an event to the one that takes it in.
    moves: dict[str, str] = field(default_factory=dict)  # From a story that a user split off to its new event.


class Journal:
    """The lock and the record share one row, so only the lock's holder can write the record."""

    def __init__(self, store: Store, topic: str) -> None:
        self._store, self._topic, self._key = store, topic, f"{topic}/journal"
        self._token = secrets.token_hex(8)

    def unfinished(self) -> Work | None:
        row = self._store.get(ANALYSIS_NOTES, self._key)
        return Work(**row["work"]) if row and row["work"] else None

    def record(self, work: Work | None) -> None:
        change = {"work": work and asdict(work), "until": time.time() + _LEASE}
        if not self._store.update(ANALYSIS_NOTES, {self._key: change}, {"token": self._token}):
            raise self._busy()

    @contextmanager
    def locked(self, patience: float = 0) -> Iterator[None]:
        """The lease runs on the real clock, since the analysis may be run as of any moment."""
        deadline = time.monotonic() + patience
        while not self._take():
            if time.monotonic() >= deadline:
                raise self._busy()
            time.sleep(0.1)
        try:
            yield
        finally:
            self._store.update(ANALYSIS_NOTES, {self._key: {"until": 0}}, {"token": self._token})

    def _take(self) -> bool:
        claim = {"token": self._token, "until": time.time() + _LEASE, "host": socket.gethostname(), "pid": os.getpid()}
        row = self._store.get(ANALYSIS_NOTES, self._key)
        if row is None:
            return bool(self._store.add(ANALYSIS_NOTES, [{"key": self._key, "work": None, **claim}]))
        if row["until"] > time.time() and not (row["host"] == claim["host"] and _has_ended(row["pid"])):
            return False
        return bool(self._store.update(ANALYSIS_NOTES, {self._key: claim}, {"token": row["token"]}))

    def _busy(self) -> Busy:
        return Busy(f"Another process is analysing {self._topic}. Try again in a minute.")


def _has_ended(pid: int) -> bool:
    if os.name != "posix":
        return False  # On Windows any signal would end the process, so its lease must run out.
    try:
        os.kill(pid, 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False
