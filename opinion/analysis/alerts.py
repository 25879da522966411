"""Reading alerts."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, fields
from datetime import datetime
from itertools import islice

from opinion.analysis.events import current_rows
from opinion.store.base import Range, Row, Store, batched, moment
from opinion.store.schema.analysis import ALERTS
from opinion.store.schema.documents import DOCUMENTS


@dataclass(frozen=True)
class Alert:
    id: str
    topic: str
    event: str
    kind: str  # The gravest of its reasons.
    reasons: dict[str, str]  # Each kind that applies, with its evidence.
    severity: str
    escalation: bool  # The event has alerted before.
    time: datetime
    title: str
    summary: str
    url: str | None
    site: str
    document: str
    section: str | None
    places: list[str]
    watched: list[str]


def alerts_since(store: Store, topic: str, since: datetime, *, limit: int | None = None) -> list[Alert]:
    """Newest first, but none of a dismissed event or of a document that has since been hidden."""
    rows = store.find(ALERTS, {"topic": topic, "time": Range(since.timestamp())}, order=["-time"])
    pages = batched(rows, limit or 500)
    return list(islice((_alert(row) for page in pages for row in _standing(store, page)), limit))


def event_alerts(store: Store, event_id: str) -> list[Alert]:
    return [_alert(row) for row in store.find(ALERTS, {"event": event_id}, order=["-time"])]


def _standing(store: Store, alerts: Collection[Row]) -> Iterable[Row]:
    events = current_rows(store, {alert["event"] for alert in alerts})
    documents = store.get_many(DOCUMENTS, {alert["document"] for alert in alerts}, ["hidden"])
    return [
        alert
        for alert in alerts
        if events.get(alert["event"], {}).get("state") == "open"
        and not documents.get(alert["document"], {}).get("hidden")
    ]


def _alert(row: Row) -> Alert:
    values: Row = row | {"id": row["key"], "time": moment(row["time"])}
    return Alert(**{field.name: values[field.name] for field in fields(Alert)})
