"""Reading events."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, fields
from datetime import datetime, timedelta
from typing import Any

from opinion.analysis.ranks import Rank, event_rank
from opinion.store.base import In, Range, Row, Store, Where, moment
from opinion.store.schema.analysis import EVENTS
from opinion.store.schema.documents import DOCUMENTS

_CONTENDERS = 100  # Beyond a page: this many of the weightiest and of the latest events are ranked in full.


@dataclass(frozen=True)
class Mention:
    """One stored document."""

    key: str
    title: str
    url: str | None
    site: str
    time: datetime


@dataclass(frozen=True)
class Event:
    id: str
    topic: str
    title: str
    summary: str
    terms: list[str]
    section: str | None
    genre: str
    sentiment: str
    sentiments: dict[str, int]
    severity: str
    first_time: datetime
    last_time: datetime
    created: datetime
    updated: datetime
    documents: int
    stories: int
    reposts: int
    comments: int
    likes: int
    sites: dict[str, int]
    first: Mention
    lead: Mention  # Gives the title and the summary.
    timeline: dict[str, int]
    entities: dict[str, list[str]]
    places: list[str]
    watched: list[str]
    dismissed: bool
    rank: Rank

    def volume(self, most_days: int, fewest_days: int = 1) -> dict[str, int]:
        """Documents on each of its latest days, quiet ones too, by MM-DD."""
        last = self.last_time.date()
        length = min(max((last - self.first_time.date()).days + 1, fewest_days), most_days)
        days = (last - timedelta(days=back) for back in reversed(range(length)))
        return {f"{day:%m-%d}": self.timeline.get(day.isoformat(), 0) for day in days}


_STORED = [field.name for field in fields(Event) if field.name not in ("id", "dismissed", "rank")]


def top_events(
    store: Store,
    topic: str,
    since: datetime,
    until: datetime,
    *,
    limit: int = 20,
    skip: int = 0,
    section: str | None = None,
    place: str | None = None,
    watched: str | None = None,
    dismissed: bool = False,
) -> list[Event]:
    """The events under way in a period, best first as of its end."""
    filters = {"section": section, "places": place, "watched": watched}
    where = _under_way(topic, since, until) | {name: value for name, value in filters.items() if value}
    if dismissed:
        where["state"] = "dismissed"
    depth = skip + limit + _CONTENDERS
    keys = {*_first_keys(store, where, "-weight", depth), *_first_keys(store, where, "-last_time", depth)}
    rows = [row for row in store.get_many(EVENTS, keys, [*_STORED, "state"]).values() if row["state"] != "merged"]
    ranks = {row["key"]: event_rank(row, until) for row in rows}
    rows.sort(key=lambda row: (-ranks[row["key"]].total, row["key"]))
    return [_event(row, ranks[row["key"]]) for row in rows[skip : skip + limit]]


def largest_events(store: Store, topic: str, since: datetime, until: datetime, *, limit: int = 20) -> list[Event]:
    """The events of a period that spread furthest, however early in it they ended."""
    keys = _first_keys(store, _under_way(topic, since, until), "-weight", limit)
    events = get_events(store, keys, until)
    return [events[key] for key in keys if key in events]


def _under_way(topic: str, since: datetime, until: datetime) -> Row:
    times = {"last_time": Range(since.timestamp()), "first_time": Range(high=until.timestamp() + 1)}
    return {"topic": topic, "state": "open", **times}


def _first_keys(store: Store, where: Where, order: str, limit: int) -> list[str]:
    return [row["key"] for row in store.find(EVENTS, where, order=[order], limit=limit, fields=[])]


def get_event(store: Store, id: str, now: datetime) -> Event | None:
    return get_events(store, [id], now).get(id)


def get_events(store: Store, ids: Collection[str], now: datetime) -> dict[str, Event]:
    """Under each id that is known, the event that it now belongs to."""
    return {id: _event(row, event_rank(row, now)) for id, row in current_rows(store, ids, _STORED).items()}


def current_rows(store: Store, ids: Collection[str], fields: Iterable[str] = ()) -> dict[str, Row]:
    """Events' rows by the ids asked for, following merges."""
    fields = [*fields, "state", "into"]
    rows = store.get_many(EVENTS, ids, fields)
    merged = {id: row["into"] for id, row in rows.items() if row["state"] == "merged"}
    heirs = current_rows(store, set(merged.values()), fields) if merged else {}
    rows |= {id: heirs[heir] for id, heir in merged.items() if heir in heirs}
    return {id: row for id, row in rows.items() if row["state"] != "merged"}


def event_stories(store: Store, id: str, *, limit: int = 50, skip: int = 0) -> list[Row]:
    """The leading document of each of its stories, oldest first."""
    current = [row["key"] for row in current_rows(store, [id]).values()]
    where: Where = {"event": current[0] if current else In(()), "lead": True, "hidden": False}
    return list(store.find(DOCUMENTS, where, order=["time"], limit=limit, skip=skip))


def mention(row: Row) -> Mention:
    return Mention(row["key"], row["title"], row["url"], row["site"], moment(row["time"]))


def _event(row: Row, rank: Rank) -> Event:
    values: dict[str, Any] = {name: row[name] for name in _STORED}
    values |= {name: moment(row[name]) for name in ("first_time", "last_time", "created", "updated")}
    values |= {name: mention(row[name]) for name in ("first", "lead")}
    return Event(id=row["key"], dismissed=row["state"] == "dismissed", rank=rank, **values)
