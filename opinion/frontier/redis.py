"""The frontier on Redis. Each change is one call of `frontier.lua`."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.resources import files
from typing import Any

import orjson
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from opinion.frontier.base import (
    MAX_EXPIRIES,
    RECHECK_SECONDS,
    WANTED_SECONDS,
    Entry,
    Frontier,
    Lease,
    Leases,
    Offer,
    Pace,
    Settlement,
    State,
)
from opinion.model import OpinionError, Outage

# Callers wait and try again themselves, so the client reconnects only once.
CLIENT_OPTIONS = {"socket_connect_timeout": 3, "socket_timeout": 10, "retry": Retry(NoBackoff(), 1)}
_REFUSALS = (redis.ConnectionError, redis.TimeoutError, redis.ReadOnlyError, redis.OutOfMemoryError)


class RedisFrontier(Frontier):
    def __init__(self, url: str, connect: Callable[..., redis.Redis] = redis.Redis.from_url) -> None:
        try:
            self.client = connect(url, **CLIENT_OPTIONS)
        except ValueError as error:
            raise OpinionError("REDIS_URL is not a Redis address. Write it like redis://localhost:6379/0.") from error
        where = self.client.get_connection_kwargs()
        self.location = "Redis at " + (where.get("path") or f"{where.get('host')}:{where.get('port', 6379)}")
        self._script = self.client.register_script(files("opinion.frontier").joinpath("frontier.lua").read_bytes())
        with self.reaching():
            self.client.ping()

    @contextmanager
    def reaching(self) -> Iterator[None]:
        try:
            yield
        except redis.RedisError as error:
            if not isinstance(error, _REFUSALS) and not any(sign in str(error) for sign in ("MISCONF", "BUSY", "OOM")):
                raise OpinionError(f"{self.location} refused a command ({error}). Check REDIS_URL.") from error
            raise Outage(
                f"{self.location} is not available ({error}). Start it or correct REDIS_URL; "
                "without REDIS_URL the frontier is kept in SQLite."
            ) from error

    def _run(self, operation: str, **arguments: Any) -> Any:
        with self.reaching():
            return orjson.loads(self._script(args=(operation, orjson.dumps(arguments))))

    def _scan(self, operation: str, **arguments: Any) -> int:
        cursor, total = "0", 0
        while True:
            cursor, changed = self._run(operation, cursor=cursor, **arguments)
            total += int(changed)
            if cursor == "0":
                return total

    def admit(self, lane: str, version: str, offers: Sequence[Offer]) -> list[str]:
        return list(self._run("admit", lane=lane, version=version, offers=[tuple(offer) for offer in offers]))

    def lease(self, lane: str, token: str, count: int, seconds: float, pace: Pace) -> Leases:
        limits = {"count": count, "seconds": seconds, "max_expiries": MAX_EXPIRIES, "recheck": RECHECK_SECONDS}
        granted, abandoned, wait, processing = self._run("lease", lane=lane, token=token, **limits, **pace._asdict())
        return Leases([Lease(*lease) for lease in granted], [tuple(url) for url in abandoned], wait, processing)

    def renew(self, lane: str, leases: Collection[Lease], seconds: float) -> None:
        self._run("renew", lane=lane, tokens={lease.key: lease.token for lease in leases}, seconds=seconds)

    def settle(self, lane: str, settlements: Sequence[Settlement]) -> list[bool]:
        rows = [lease._asdict() | {"state": state, "after": after} for lease, state, after in settlements]
        return list(self._run("settle", lane=lane, settlements=rows))

    def mark_done(self, lane: str, keys: Collection[str]) -> None:
        self._run("mark_done", lane=lane, keys=list(keys))

    def entry(self, lane: str, key: str) -> Entry | None:
        found = self._run("entry", lane=lane, key=key)
        return Entry(State(found[0]), found[1]) if found else None

    def tally(self, lane: str) -> dict[State, int]:
        with self.reaching():
            counts = self.client.hmget(f"{lane}:frontier:counts", list(State))
        return {state: int(count or 0) for state, count in zip(State, counts, strict=True)}

    def requeue_errors(self, lane: str) -> int:
        return self._scan("requeue_errors", lane=lane)

    def forget(self, lane: str, ages: Mapping[State, float]) -> int:
        return self._scan("forget", lane=lane, ages={state.value: age for state, age in ages.items()})

    def lanes(self) -> list[str]:
        with self.reaching():
            return sorted(map(as_text, self.client.smembers("opinion:lanes")))

    def take_host(self, host: str, pace: Pace) -> tuple[float, float]:
        wait, delay = self._run(
            "take_host", host=host, recheck=RECHECK_SECONDS, wanted=WANTED_SECONDS, **pace._asdict()
        )
        return wait, delay

    def release_host(self, host: str, pause: float) -> None:
        self._run("release_host", host=host, pause=pause)

    def set_host_delay(self, host: str, delay: float) -> None:
        self._run("set_host_delay", host=host, delay=delay)

    def schedule(self, queue: str, jobs: Mapping[str, float | None], *, replace: bool = True) -> None:
        self._run("schedule", queue=f"opinion:jobs:{queue}", jobs=jobs, replace=replace)

    def due(self, queue: str, count: int, *, asked_only: bool = False) -> list[str]:
        return list(self._run("due", queue=f"opinion:jobs:{queue}", count=count, asked_only=asked_only))

    def hold(self, name: str, token: str, seconds: float | None) -> bool:
        return bool(self._run("hold", name=f"opinion:note:{name}", token=token, seconds=seconds))

    def remember(self, name: str, value: str, seconds: float | None) -> None:
        self._run("remember", name=f"opinion:note:{name}", token=value, seconds=seconds)

    def recall(self, name: str) -> str | None:
        with self.reaching():
            value = self.client.get(f"opinion:note:{name}")
        return None if value is None else as_text(value)

    def close(self) -> None:
        self.client.close()


def as_text(value: bytes | str) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else value
