"""The stories that a subscriber has not been sent yet."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from opinion.delivery.outbox import on_its_way, received
from opinion.delivery.subscription import Subscription
from opinion.store.base import In, Range, Row, Store, batched
from opinion.store.schema.documents import DOCUMENTS

_DAY = 86_400
_OVERLAP = 3600  # A document is stored a little after it is first seen.
_CARRIED = 7 * _DAY  # How long a story that found no room goes on competing for a place.
_ANALYSED = 365 * _DAY  # Older documents are archives: the analysis leaves them pending.
_FIELDS = ("story", "event", "first_seen", "pending", "rank", "section", "places", "watched")


@dataclass
class Backlog:
    resume_at: float  # Where the next digest starts, once this one has arrived.
    stories: dict[str, list[Row]] = field(default_factory=dict)  # Best first, each with its copies, earliest first.
    left_over: int = 0
    sent_before: int = 0
    unanalysed: int = 0


def read_backlog(store: Store, subscription: Subscription, now: datetime) -> Backlog:
    """A story counts as sent if any copy of it was, so reprints and later merges never bring it back."""
    backlog = Backlog(now.timestamp())
    arrivals = _arrivals(store, subscription, backlog, now)
    queued = on_its_way(store, subscription)
    for story, copies, sent in _with_copies(store, subscription, list(arrivals)):
        if sent:
            backlog.sent_before += arrivals[story] > subscription.last_digest
        elif any(copy["key"] in queued for copy in copies):
            backlog.sent_before += 1
            _carry_over(backlog, arrivals[story], now)  # In case that message is given up.
        elif len(backlog.stories) < subscription.story_limit:
            backlog.stories[story] = copies
        else:
            backlog.left_over += 1
            _carry_over(backlog, arrivals[story], now)
    return backlog


def _arrivals(store: Store, subscription: Subscription, backlog: Backlog, now: datetime) -> dict[str, float]:
    """When each wanted story last gained a document, best story first."""
    found: dict[str, tuple[float, float]] = {}
    for topic in subscription.topics:
        where = {"topic": topic, "first_seen": Range(subscription.stories_since - _OVERLAP)}
        for row in store.find(DOCUMENTS, where, fields=[*_FIELDS, "hidden", "time"]):
            if row.get("hidden") or row["time"] < now.timestamp() - _ANALYSED:
                continue
            if row.get("pending") and not row.get("event"):
                backlog.unanalysed += 1
                backlog.resume_at = min(backlog.resume_at, row["first_seen"])
            elif subscription.wants(row.get("section"), row.get("places") or (), row.get("watched") or ()):
                seen = found[row["story"]][1] if row["story"] in found else 0
                found[row["story"]] = (row.get("rank") or 0, max(seen, row["first_seen"]))
    return {story: seen for story, (_, seen) in sorted(found.items(), key=lambda item: (-item[1][0], item[0]))}


def _with_copies(store: Store, subscription: Subscription, stories: list[str]) -> Iterator[tuple[str, list[Row], bool]]:
    for batch in batched(stories, 500):
        copies = defaultdict(list)
        for row in store.find(DOCUMENTS, {"story": In(batch)}, fields=["story", "time", "lead", "hidden"]):
            copies[row["story"]].append(row)
        sent = received(store, subscription, [row["key"] for rows in copies.values() for row in rows])
        for story in filter(copies.__contains__, batch):
            rows = sorted(copies[story], key=lambda row: (bool(row.get("hidden")), not row.get("lead"), row["time"]))
            yield story, rows, any(row["key"] in sent for row in rows)


def _carry_over(backlog: Backlog, first_seen: float, now: datetime) -> None:
    backlog.resume_at = min(backlog.resume_at, max(first_seen, now.timestamp() - _CARRIED))
