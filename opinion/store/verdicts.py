"""Why each URL was stored, discarded or failed."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from opinion.model import Document, Reason
from opinion.scoring.leads import Lead, frontier_key
from opinion.store.base import Row, Store, moment
from opinion.store.schema.crawl import VERDICTS


@dataclass(frozen=True)
class RecentError:
    url: str
    reason: Reason
    detail: str
    time: datetime


def verdict_key(topic: str, state: str, key: str) -> str:
    return f"{topic}:{state}:{key}"


def link_parts(lead: Lead) -> Row:
    return {
        "role": lead.role.value,
        "anchor": lead.anchor,
        "parent": lead.parent,
        "published": lead.published,
        "parts": [round(part, 3) for part in (lead.parent_score, lead.anchor_relevance, lead.site_weight)],
        "terms": lead.terms,
    }


def page_parts(document: Document) -> Row:
    return {
        "title": document.title,
        "published": document.published.isoformat() if document.published else None,
        "parts": [round(part, 3) for part in (document.relevance, document.timeliness, document.site_weight)],
        "terms": [*document.watched, *document.terms],
    }


def verdict_row(
    topic: str,
    state: str,
    reason: Reason,
    lead: Lead,
    now: datetime,
    detail: str = "",
    document: Document | None = None,
) -> Row:
    return {
        "key": verdict_key(topic, state, frontier_key(lead.url)),
        "topic": topic,
        "state": state,
        "reason": reason.value,
        "time": now.timestamp(),
        "url": lead.url,
        "detail": detail,
        "link": link_parts(lead) if lead.parent else None,
        "page": page_parts(document) if document else None,
    }


def save_verdicts(store: Store, rows: Sequence[Row]) -> None:
    """Nearly all are new, and inserting is much cheaper than replacing."""
    latest = {row["key"]: row for row in rows}
    added = set(store.add(VERDICTS, list(latest.values())))
    store.put(VERDICTS, [row for key, row in latest.items() if key not in added])


def recent_errors(store: Store, topic: str, limit: int = 10) -> list[RecentError]:
    rows = store.find(VERDICTS, {"topic": topic, "state": "error"}, order=["-time"], limit=limit)
    return [RecentError(row["url"], Reason(row["reason"]), row["detail"], moment(row["time"])) for row in rows]


def harvest_curve(store: Store, topic: str, pages: int = 3000, points: int = 60) -> list[tuple[int, int]]:
    """Over the latest fetched pages, oldest first: (pages fetched, documents stored)."""
    rows = list(
        store.find(VERDICTS, {"topic": topic, "state": "done"}, order=["-time"], limit=pages, fields=["reason"])
    )
    curve, stored, step = [(0, 0)], 0, max(len(rows) // points, 1)
    for fetched, row in enumerate(reversed(rows), 1):
        stored += row["reason"] == Reason.STORED
        if fetched % step == 0 or fetched == len(rows):
            curve.append((fetched, stored))
    return curve if rows else []
