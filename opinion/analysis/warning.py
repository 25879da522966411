"""Raising alerts. Each reason is given once for an event, and again only at a higher level."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from xxhash import xxh3_64_hexdigest

from opinion.analysis.book import Book
from opinion.analysis.labels import ALERT_KINDS, SEVERITIES
from opinion.analysis.ledger import Ledger, severity_of
from opinion.analysis.passages import headline_of
from opinion.analysis.summaries import summary_of
from opinion.analysis.surges import FACTOR, WINDOW, note_origins, surge_size
from opinion.analysis.times import DAY, time_of
from opinion.store.base import In, Row
from opinion.store.schema.analysis import ALERTS

FRESH = 3 * DAY  # An older document is history, and raises no alert.
_TOP_SITE = 1.0


@dataclass(frozen=True)
class _Reason:
    kind: str
    evidence: str
    severity: str
    document: Row
    mark: str  # What it is about,
    level: int = 1  # and how far that has gone.


def raise_alerts(book: Book, events: Mapping[str, Ledger], documents: Collection[Row]) -> int:
    """Alert on what these documents add to their events, and return how many alerts are new."""
    note_origins(book.store, documents)
    arrivals = defaultdict(list)
    for document in sorted(documents, key=time_of):
        is_news = not document["hidden"] and time_of(document) > book.now - FRESH
        if is_news and document.get("event") and events[document["event"]].state == "open":
            arrivals[document["event"]].append(document)
    given: dict[str, dict[str, int]] = defaultdict(dict)
    for alert in book.store.find(ALERTS, {"event": In(arrivals)}, fields=["event", "marks"]):
        marks = given[alert["event"]]
        marks |= {mark: max(level, marks.get(mark, 0)) for mark, level in alert["marks"].items()}
    alerts = []
    for id, fresh in arrivals.items():
        reasons = _reasons(book, events[id], fresh, given[id])
        if news := [reason for reason in reasons if reason.level > given[id].get(reason.mark, 0)]:
            alerts.append(_alert(book, events[id], news, escalation=bool(given[id])))
    return len(book.store.add(ALERTS, alerts))


def _reasons(book: Book, event: Ledger, arrivals: list[Row], given: Mapping[str, int]) -> Iterator[_Reason]:
    gravest = max(arrivals, key=lambda document: document["gravity"])
    if gravity := gravest["gravity"]:
        yield _Reason("serious", gravest["gravity_evidence"], severity_of(gravity), gravest, "serious", gravity)

    size = surge_size(book.store, event, arrivals)
    if size and size >= FACTOR * given.get("surge", 0):
        widest = max(arrivals, key=lambda document: (document["site_weight"], document["reposts"], document["time"]))
        yield _Reason("surge", f"{size} / {WINDOW} h", "medium", widest, "surge", size)

    for name in dict.fromkeys(name for document in arrivals for name in document["watched"]):
        naming = max((document for document in arrivals if name in document["watched"]), key=_concern)
        level = _concern(naming)
        yield _Reason("watchlist", name, SEVERITIES[level], naming, f"watchlist {name}", level + 1)

    # Whatever a top site publishes first is ordinary news. The warning is that something smaller has got there.
    first = event.totals.first
    on_top = [document for document in arrivals if document["site_weight"] >= _TOP_SITE]
    if on_top and first and book.topic.site_weight(first["site"]) < _TOP_SITE and first["key"] != on_top[0]["key"]:
        yield _Reason("top_site", on_top[0]["site"], SEVERITIES[min(_concern(on_top[0]), 1)], on_top[0], "top_site")


def _concern(document: Row) -> int:
    """A place in `SEVERITIES`."""
    return max(SEVERITIES.index(severity_of(document["gravity"])), int(document["sentiment"] == "negative"))


def _alert(book: Book, event: Ledger, reasons: list[_Reason], escalation: bool) -> Row:
    main = max(reasons, key=lambda reason: (SEVERITIES.index(reason.severity), -ALERT_KINDS.index(reason.kind)))
    document = main.document
    marks = {reason.mark: reason.level for reason in reasons}
    kinds = dict.fromkeys(reason.kind for reason in (main, *reasons))
    return {
        "key": xxh3_64_hexdigest(f"{event.key} {sorted(marks.items())}".encode()),
        "topic": event.topic,
        "event": event.key,
        "kind": main.kind,
        "reasons": {kind: ", ".join(reason.evidence for reason in reasons if reason.kind == kind) for kind in kinds},
        "marks": marks,
        "severity": main.severity,
        "escalation": escalation,
        "time": book.now,
        "title": headline_of(document),
        "summary": summary_of(document, event.profile.vector),
        "url": document["url"],
        "site": document["site"],
        "document": document["key"],
        "section": document["section"] or next(iter(event.totals.commonest("section")), None),
        "places": list(dict.fromkeys([*document["places"], *event.totals.commonest("places", 3)])),
        "watched": list(event.totals.commonest("watched")),
    }
