"""Forgetting what the analysis made of documents that retention has removed."""

from datetime import datetime

from opinion.store.base import In, Range, Store
from opinion.store.schema.analysis import ALERTS, EVENTS, THEMES


def expire_analysis(store: Store, topic: str, before: datetime) -> None:
    """Daily counts stay: they are small, and hold no text."""
    earlier = Range(high=before.timestamp())
    store.delete(EVENTS, {"topic": topic, "state": In(("open", "dismissed", "merged")), "updated": earlier})
    for table in (ALERTS, THEMES):
        store.delete(table, {"topic": topic, "time": earlier})
