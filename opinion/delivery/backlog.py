"""The stories that a subscriber has not been sent yet."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from opinion.analysis.events import current_rows
from opinion.analysis.times import DAY, HOUR
from opinion.delivery.outbox import on_its_way, received
from opinion.delivery.subscription import Subscription
from opinion.store.base import In, Range, Row, Store, Where, batched
from opinion.store.schema.documents import DOCUMENTS

WEIGHED = 20_000  # Documents of a topic that one digest chooses among, so that a large import holds no alert up.
_OVERLAP = HOUR  # A document is stored a little after it is first seen.
_CARRIED = 7 * DAY  # How long a story that found no room goes on competing for a place.
_ANALYSED = 365 * DAY  # Older documents are archives: the analysis leaves them pending.
_FIELDS = ("story", "event", "first_seen", "time", "pending", "rank")


class _Arrival(NamedTuple):
    rank: float
    seen: float  # When the story last gained a document.
    event: str


@dataclass
class Backlog:
    resume_at: float  # Where the next digest starts, once this one has arrived.
    documents: list[str] = field(default_factory=list)  # The leading copy of each story to send.
    left_over: int = 0
    sent_before: int = 0
    unanalysed: int = 0
    flooded: bool = False  # More documents arrived than were weighed.


def read_backlog(store: Store, subscription: Subscription, now: datetime) -> Backlog:
    """A story counts as sent if any copy of it was, so reprints and later merges never bring it back."""
    backlog = Backlog(now.timestamp())
    arrivals = _arrivals(store, subscription, backlog, now)
    queued = on_its_way(store, subscription)
    unsent, carried = {}, []
    for story, copies, sent in _with_copies(store, subscription, arrivals):
        if sent:
            backlog.sent_before += arrivals[story].seen > subscription.last_digest
        elif queued.isdisjoint(copies):
            unsent[copies[0]] = arrivals[story]
        else:
            backlog.sent_before += 1
            carried.append(arrivals[story])  # In case the message that holds it is given up.
    ordered, limit = _by_turns(store, unsent), subscription.story_limit
    backlog.documents, backlog.left_over = ordered[:limit], len(ordered[limit:])
    for arrival in (*carried, *(unsent[key] for key in ordered[limit:])):
        backlog.resume_at = min(backlog.resume_at, max(arrival.seen, now.timestamp() - _CARRIED))
    return backlog


def _arrivals(store: Store, subscription: Subscription, backlog: Backlog, now: datetime) -> dict[str, _Arrival]:
    filters = {"section": subscription.sections, "places": subscription.regions, "watched": subscription.watchlist}
    wanted: Where = {name: In(values) for name, values in filters.items() if values}
    found: dict[str, _Arrival] = {}
    for topic in subscription.topics:
        arrived: Where = {"topic": topic, "hidden": False, "first_seen": Range(subscription.stories_since - _OVERLAP)}
        _wait_for_analysis(store, arrived, backlog, now)
        rows = list(store.find(DOCUMENTS, {**arrived, **wanted}, order=["-time"], limit=WEIGHED + 1, fields=_FIELDS))
        backlog.flooded |= len(rows) > WEIGHED
        for row in sorted(rows[:WEIGHED], key=lambda row: row["first_seen"]):
            if (row.get("event") or not row["pending"]) and row["time"] >= now.timestamp() - _ANALYSED:
                found[row["story"]] = _Arrival(row.get("rank") or 0, row["first_seen"], row.get("event") or "")
    return found


def _wait_for_analysis(store: Store, arrived: Where, backlog: Backlog, now: datetime) -> None:
    """A document has no section, place or event until it is analysed, so the next digest must look at it again."""
    where: Where = {**arrived, "pending": True, "event": None, "time": Range(now.timestamp() - _ANALYSED)}
    for earliest in list(store.find(DOCUMENTS, where, order=["first_seen"], limit=1, fields=["first_seen"])):
        backlog.resume_at = min(backlog.resume_at, earliest["first_seen"])
        backlog.unanalysed += store.count(DOCUMENTS, where)


def _with_copies(
    store: Store, subscription: Subscription, stories: Collection[str]
) -> Iterator[tuple[str, list[str], bool]]:
    """Each story, the keys of its copies with the leading one first, and whether one has reached the recipient."""
    for batch in batched(stories, 500):
        copies: dict[str, list[Row]] = defaultdict(list)
        for row in store.find(DOCUMENTS, {"story": In(batch)}, fields=["story", "lead", "hidden"]):
            copies[row["story"]].append(row)
        sent = received(store, subscription, [row["key"] for rows in copies.values() for row in rows])
        for story, rows in copies.items():
            keys = [row["key"] for row in sorted(rows, key=lambda row: (row["hidden"], not row["lead"]))]
            yield story, keys, not sent.isdisjoint(keys)


def _by_turns(store: Store, unsent: dict[str, _Arrival]) -> list[str]:
    """Every event's best story, then every second best, so that one large event cannot crowd the others out."""
    events = current_rows(store, {arrival.event for arrival in unsent.values()})
    dismissed = {key for key, row in events.items() if row["state"] == "dismissed"}
    stories_so_far: Counter[str] = Counter()
    turns = {}
    for key, arrival in sorted(unsent.items(), key=lambda item: (-item[1].rank, item[0])):
        if arrival.event not in dismissed:
            stories_so_far[arrival.event or key] += 1
            turns[key] = stories_so_far[arrival.event or key]
    return sorted(turns, key=turns.__getitem__)
