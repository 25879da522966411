"""Stored times, which are epoch seconds."""

from opinion.store.base import Row, moment

HOUR = 3600
DAY = 24 * HOUR


def day_of(seconds: float) -> str:
    return moment(seconds).date().isoformat()


def time_of(document: Row) -> float:
    """When a document appeared. A date well after it was first seen cannot be right."""
    time: float = document["time"] if document["time"] <= document["first_seen"] + DAY else document["first_seen"]
    return time
