"""Abnormal growth of an event. Documents count by when they were published, so arriving late makes no surge."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from opinion.analysis.ledger import Ledger, time_is_known
from opinion.analysis.times import DAY, HOUR
from opinion.store.base import Range, Row, Store, Where
from opinion.store.schema.analysis import ANALYSIS_NOTES
from opinion.store.schema.documents import DOCUMENTS

WINDOW = 3  # Hours.
FACTOR = 3  # Times the event's busiest earlier window. Against a peak, mornings and gaps in the record look normal.
_LEAST = 8  # Documents in a window.
_RAMP = 3  # Hours before the window that are left out, since the rise may have begun in them.
_SETTLED = DAY  # How far back an origin's documents must reach before they all count.


def surge_size(store: Store, event: Ledger, arrivals: Iterable[Row]) -> int:
    """The documents in the busiest window that these arrivals end, if that is abnormal; else 0."""
    hours = event.totals.hours()
    ends = {int(row["time"] // HOUR) for row in arrivals if time_is_known(row) and not _is_only_a_day(row)}
    if not ends:
        return 0
    end = max(ends, key=lambda hour: (_window(hours, hour), hour))
    usual = max((_window(hours, hour) for hour in hours if hour <= end - WINDOW - _RAMP), default=0)
    needed = max(_LEAST, FACTOR * usual)
    if _window(hours, end) < needed:
        return 0
    size = _comparable_documents(store, event, (end + 1 - WINDOW) * HOUR, (end + 1) * HOUR)
    return size if size >= needed else 0


def _window(hours: Mapping[int, int], end: int) -> int:
    return sum(hours.get(end - back, 0) for back in range(WINDOW))


def _comparable_documents(store: Store, event: Ledger, start: float, end: float) -> int:
    """A source that was just added had no part in the earlier counts, so all that it brings counts as one."""
    where: Where = {"event": event.key, "time": Range(start, end), "hidden": False}
    found = store.find(DOCUMENTS, where, fields=["topic", "source", "site", "time", "first_seen", "published"])
    counts = Counter(_origin(row) for row in found if time_is_known(row) and not _is_only_a_day(row))
    coverage = store.get_many(ANALYSIS_NOTES, [origin for origin in counts if origin])
    new = {origin for origin, row in coverage.items() if row["since"] > start - _SETTLED}
    return sum(1 if origin in new else count for origin, count in counts.items())


def note_origins(store: Store, documents: Collection[Row]) -> None:
    """Remember how far back each source's documents reach."""
    earliest = {_origin(row): row["time"] for row in sorted(documents, key=lambda row: -row["time"]) if _origin(row)}
    known = store.get_many(ANALYSIS_NOTES, earliest)
    earlier = {key: time for key, time in earliest.items() if key not in known or time < known[key]["since"]}
    store.put(ANALYSIS_NOTES, [{"key": key, "since": time} for key, time in earlier.items()])


def _origin(document: Row) -> str:
    origin = document.get("source") or document["site"]
    return f"{document['topic']}/origin/{origin}" if origin else ""


def _is_only_a_day(document: Row) -> bool:
    """A date with no time is stored as midnight, where a whole day's documents would look like a burst."""
    return "T00:00:00" in document["published"]
