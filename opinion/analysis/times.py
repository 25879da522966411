"""Stored times, which are epoch seconds."""

from datetime import datetime, timedelta

from opinion.model import CHINA
from opinion.store.base import Row

HOUR = 3600
DAY = 24 * HOUR
_EPOCH = datetime(1970, 1, 1, 8, tzinfo=CHINA)


def moment(seconds: float) -> datetime:
    return _EPOCH + timedelta(seconds=seconds)  # `fromtimestamp` refuses dates before 1970 on Windows.


def day_of(seconds: float) -> str:
    return moment(seconds).date().isoformat()


def time_of(document: Row) -> float:
    """When a document appeared. A date well after it was first seen cannot be right."""
    time: float = document["time"] if document["time"] <= document["first_seen"] + DAY else document["first_seen"]
    return time
