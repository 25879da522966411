"""The frontier in one SQLite file, which the processes of one machine can share."""

import sqlite3
import threading
import time
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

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
from opinion.store.sqlite_pool import connect

_HOST_MEMORY = 2 * 86400


class SqliteFrontier(Frontier):
    def __init__(self, path: Path) -> None:
        self.location = str(path)
        self._lock = threading.Lock()
        with self._reaching():
            self._db = connect(path, "PRAGMA synchronous = NORMAL", patience=10)
            self._sql = self._db.execute
            if not self._value("PRAGMA user_version"):
                self._db.executescript(files("opinion.frontier").joinpath("frontier.sql").read_text("utf-8"))

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except sqlite3.OperationalError as error:
            raise Outage(f"{self.location} cannot be used ({error}). Check its disk and permissions.") from error
        except sqlite3.DatabaseError as error:
            raise OpinionError(f"{self.location} is damaged ({error}). Delete it; the store rebuilds it.") from error

    @contextmanager
    def _changing(self) -> Iterator[float]:
        """One transaction, which is given the time."""
        with self._reaching(), self._db:
            self._sql("BEGIN IMMEDIATE")
            yield time.time()

    def _value(self, query: str, *values: object) -> Any:
        row = self._sql(query, values).fetchone()
        return row[0] if row else None

    def admit(self, lane: str, version: str, offers: Sequence[Offer]) -> list[str]:
        query = """
            INSERT INTO urls (lane, key, state, claim, version, time, host, score, payload)
            VALUES (?1, ?4, iif(?8 IS NULL, 'discarded', 'waiting'), ?7, ?2, ?3, iif(?8 IS NULL, '', ?5), ?6, ?8)
            ON CONFLICT DO UPDATE SET
                (state, claim, version, time, host, score, payload) = (excluded.state, ?7, ?2, ?3, ?5, ?6, ?8),
                attempts = iif(state = 'waiting', attempts, 0), expiries = iif(state = 'waiting', expiries, 0),
                timer = iif(?8 IS NULL, NULL, timer)
            WHERE (?9 AND state != 'processing')
                OR (state IN ('waiting', 'discarded') AND (?7 > claim OR version != ?2))
        """
        with self._changing() as now:
            return [offer.key for offer in offers if self._sql(query, (lane, version, int(now), *offer)).rowcount]

    def lease(self, lane: str, token: str, count: int, seconds: float, pace: Pace) -> Leases:
        with self._changing() as now:
            abandoned = self._end_timers(lane, now)
            self._sql("UPDATE queues SET resting = NULL WHERE lane = ? AND resting <= ?", (lane, now))
            granted: list[Lease] = []
            under_way = Counter(pace.under_way)
            while len(granted) < count and (host := self._best_host(lane, under_way, pace.per_host)):
                later, delay = self._take_turn(host, pace, now, ahead_of_leases=False)
                if later:
                    self._sql("UPDATE queues SET resting = ? WHERE lane = ? AND host = ?", (later, lane, host))
                    continue
                key, payload, attempts = self._sql(
                    "SELECT key, payload, attempts FROM urls INDEXED BY queued WHERE lane = ? AND host = ? "
                    "AND state = 'waiting' AND timer IS NULL ORDER BY score DESC, key DESC LIMIT 1",
                    (lane, host),
                ).fetchone()
                self._sql(
                    "UPDATE urls SET state = 'processing', token = ?, timer = ? WHERE lane = ? AND key = ?",
                    (token, now + seconds, lane, key),
                )
                under_way[host] += 1
                granted.append(Lease(key, host, token, payload, attempts, delay))
            times = [
                self._value("SELECT ? FROM queues WHERE lane = ? AND resting IS NULL LIMIT 1", now, lane),
                self._value("SELECT min(resting) FROM queues WHERE lane = ? AND resting IS NOT NULL", lane),
                self._value("SELECT min(timer) FROM urls INDEXED BY timers WHERE lane = ? AND timer IS NOT NULL", lane),
            ]
            wait = min((max(moment - now, 0) for moment in times if moment is not None), default=None)
            processing = self._value("SELECT urls FROM counts WHERE lane = ? AND state = 'processing'", lane)
            return Leases(granted, abandoned, wait, processing or 0)

    def _end_timers(self, lane: str, now: float) -> list[tuple[str, str]]:
        ended = self._sql(
            """
            UPDATE urls INDEXED BY timers SET timer = NULL, token = NULL, expiries = expiries + (token IS NOT NULL),
                state = iif(expiries + (token IS NOT NULL) < ?1, 'waiting', 'error'), time = ?2
            WHERE lane = ?3 AND timer <= ?4 RETURNING state, key, payload
            """,
            (MAX_EXPIRIES, int(now), lane, now),
        )
        return [(key, payload) for state, key, payload in ended if state == State.ERROR]

    def _best_host(self, lane: str, under_way: Counter[str], per_host: int) -> str | None:
        ready = self._sql(
            "SELECT host FROM queues WHERE lane = ? AND resting IS NULL ORDER BY best DESC, host DESC LIMIT ?",
            (lane, len(under_way) + 1),
        )
        return next((host for (host,) in ready.fetchall() if under_way[host] < per_host), None)

    def _take_turn(self, host: str, pace: Pace, now: float, *, ahead_of_leases: bool) -> tuple[float, float]:
        """When to ask again, or 0 and the host's delay if the turn is granted."""
        row = self._sql("SELECT next, held, wanted, delay FROM hosts WHERE host = ?", (host,)).fetchone()
        next_turn, held, wanted, delay = row or (0, 0, 0, 0)
        if next_turn > now:
            return next_turn, 0
        if held > now or (wanted > now and not ahead_of_leases):
            return now + RECHECK_SECONDS, 0
        delay = max(delay, pace.delay)
        if delay or wanted > now:
            self._write_host(host, now, next=now + delay, held=now + pace.hold if delay else 0, wanted=0)
        return 0, delay

    def _write_host(self, host: str, now: float, **fields: float) -> None:
        names, marks = ", ".join(fields), ", ".join("?" * len(fields))
        self._sql(
            f"INSERT INTO hosts (host, time, {names}) VALUES (?, ?, {marks}) "
            f"ON CONFLICT DO UPDATE SET (time, {names}) = (?, {marks})",
            (host, now, *fields.values(), now, *fields.values()),
        )

    def renew(self, lane: str, leases: Collection[Lease], seconds: float) -> None:
        with self._changing() as now:
            rows = [(now + seconds, lane, lease.key, lease.token) for lease in leases]
            self._db.executemany("UPDATE urls SET timer = ? WHERE lane = ? AND key = ? AND token = ?", rows)

    def settle(self, lane: str, settlements: Sequence[Settlement]) -> list[bool]:
        with self._changing() as now:
            return [self._settle(lane, now, *settlement) for settlement in settlements]

    def _settle(self, lane: str, now: float, lease: Lease, state: State, after: float) -> bool:
        payload = None if state in (State.DONE, State.DISCARDED) else lease.payload
        timer = now + after if state is State.WAITING and after > 0 else None
        changed = self._sql(
            "UPDATE urls SET (state, time, payload, attempts, timer, token) = (?, ?, ?, ?, ?, NULL) "
            "WHERE lane = ? AND key = ? AND token = ?",
            (state.value, int(now), payload, lease.attempts, timer, lane, lease.key, lease.token),
        )
        return bool(changed.rowcount)

    def mark_done(self, lane: str, keys: Collection[str]) -> None:
        with self._changing() as now:
            self._db.executemany(
                "INSERT INTO urls (lane, key, state, time) VALUES (?1, ?2, 'done', ?3) ON CONFLICT DO UPDATE "
                "SET (state, time, payload, timer) = ('done', ?3, NULL, NULL) WHERE state != 'processing'",
                [(lane, key, int(now)) for key in keys],
            )

    def entry(self, lane: str, key: str) -> Entry | None:
        with self._reaching():
            row = self._sql("SELECT state, payload FROM urls WHERE lane = ? AND key = ?", (lane, key)).fetchone()
        return Entry(State(row[0]), row[1]) if row else None

    def tally(self, lane: str) -> dict[State, int]:
        with self._reaching():
            counts = dict(self._sql("SELECT state, urls FROM counts WHERE lane = ?", (lane,)))
        return {state: counts.get(state, 0) for state in State}

    def requeue_errors(self, lane: str) -> int:
        with self._changing() as now:
            return self._sql(
                "UPDATE urls SET (state, time, attempts, expiries) = ('waiting', ?, 0, 0) "
                "WHERE lane = ? AND state = 'error'",
                (int(now), lane),
            ).rowcount

    def forget(self, lane: str, ages: Mapping[State, float]) -> int:
        with self._changing() as now:
            self._sql("DELETE FROM hosts WHERE time < ?", (now - _HOST_MEMORY,))
            self._sql("DELETE FROM notes WHERE until < ?", (now,))
            rows = [(lane, state.value, now - age) for state, age in ages.items()]
            return self._db.executemany("DELETE FROM urls WHERE lane = ? AND state = ? AND time <= ?", rows).rowcount

    def lanes(self) -> list[str]:
        with self._reaching():
            return [lane for (lane,) in self._sql("SELECT DISTINCT lane FROM counts ORDER BY lane")]

    def take_host(self, host: str, pace: Pace) -> tuple[float, float]:
        with self._changing() as now:
            later, delay = self._take_turn(host, pace, now, ahead_of_leases=True)
            if later:
                self._write_host(host, now, wanted=later + WANTED_SECONDS)
            return later and later - now, delay

    def release_host(self, host: str, pause: float) -> None:
        with self._changing() as now:
            next_turn = self._value("SELECT next FROM hosts WHERE host = ?", host) or 0
            self._write_host(host, now, held=0, next=max(next_turn, now + pause))

    def set_host_delay(self, host: str, delay: float) -> None:
        with self._changing() as now:
            self._write_host(host, now, delay=delay)

    def schedule(self, queue: str, jobs: Mapping[str, float | None], *, replace: bool = True) -> None:
        with self._changing() as now:
            for name, after in jobs.items():
                if after is None:
                    self._sql("DELETE FROM jobs WHERE queue = ? AND name = ?", (queue, name))
                else:
                    query = f"INSERT OR {'REPLACE' if replace else 'IGNORE'} INTO jobs VALUES (?, ?, ?)"
                    self._sql(query, (queue, name, now + after if after > 0 else 0))

    def due(self, queue: str, count: int, *, asked_only: bool = False) -> list[str]:
        query = "SELECT name FROM jobs WHERE queue = ? AND due <= ? ORDER BY due, name LIMIT ?"
        with self._reaching():
            return [name for (name,) in self._sql(query, (queue, 0 if asked_only else time.time(), count))]

    def hold(self, name: str, token: str, seconds: float | None) -> bool:
        with self._changing() as now:
            if self._note(name, now) not in (None, token):
                return False
            self._write_note(name, token, seconds, now)
            return True

    def remember(self, name: str, value: str, seconds: float | None) -> None:
        with self._changing() as now:
            self._write_note(name, value, seconds, now)

    def recall(self, name: str) -> str | None:
        with self._reaching():
            return self._note(name, time.time())

    def _note(self, name: str, now: float) -> str | None:
        value: str | None = self._value("SELECT value FROM notes WHERE name = ? AND ifnull(until > ?, 1)", name, now)
        return value

    def _write_note(self, name: str, value: str, seconds: float | None, now: float) -> None:
        self._sql("REPLACE INTO notes VALUES (?, ?, ?)", (name, value, None if seconds is None else now + seconds))

    def close(self) -> None:
        self._db.close()
