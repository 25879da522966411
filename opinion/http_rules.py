"""What a server's reply asks of us: whether to try again, when, and what its robots.txt says."""

from datetime import datetime
from email.utils import parsedate_to_datetime

LONGEST_PAUSE = 86400.0
_LONGEST_ROBOTS = 500 * 1024  # What RFC 9309 asks a crawler to read at the least.


def is_transient(status: int) -> bool:
    return status in (408, 429) or status >= 500


def asked_pause(retry_after: str, date: str, now: datetime) -> float:
    """The seconds that a Retry-After header asks for, or 0. A time is measured from the server's own Date header."""
    if retry_after.strip().isdecimal():
        return min(float(retry_after), LONGEST_PAUSE)
    try:
        pause = parsedate_to_datetime(retry_after) - (parsedate_to_datetime(date) if date else now)
    except (ValueError, TypeError, OverflowError):
        return 0.0
    return min(max(pause.total_seconds(), 0), LONGEST_PAUSE)


def robots_text(status: int, body: bytes) -> str | None:
    """A missing file allows everything. None if the file cannot be had just now, which allows nothing."""
    if is_transient(status):
        return None
    return body[:_LONGEST_ROBOTS].decode("utf-8-sig", "replace") if status < 300 else ""
