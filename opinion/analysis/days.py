"""Volume and sentiment, day by day in UTC+8."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from opinion.analysis.labels import SENTIMENTS
from opinion.model import CHINA
from opinion.store.base import In, Range, Row, Store
from opinion.store.schema.analysis import DAYS
from opinion.store.schema.documents import DOCUMENTS


@dataclass(frozen=True)
class Day:
    day: date
    documents: int
    stories: int
    sentiments: dict[str, int]  # Of documents.
    sections: dict[str, int]  # Of stories.


def daily_counts(store: Store, topic: str, since: datetime, until: datetime) -> list[Day]:
    """One entry for every day of the period, quiet days too."""
    first, last = since.astimezone(CHINA).date(), until.astimezone(CHINA).date()
    found = store.find(DAYS, {"topic": topic, "day": Range(first.isoformat(), f"{last}~")})
    rows = {row["day"]: row for row in found}
    days = (first + timedelta(days=offset) for offset in range((last - first).days + 1))
    return [_day(rows.get(day.isoformat()) or _empty(topic, day.isoformat())) for day in days]


def recount_days(store: Store, topic: str, days: Collection[str]) -> None:
    rows = {day: _empty(topic, day) for day in days}
    tally = store.tally(DOCUMENTS, {"topic": topic, "day": In(days)}, ("day", "hidden", "lead", "sentiment", "section"))
    for (day, hidden, lead, sentiment, section), count in tally.items():
        if hidden or not sentiment:
            continue
        row = rows[str(day)]
        row["documents"] += count
        row["sentiments"][sentiment] += count
        if lead:
            row["stories"] += count
        if lead and section:
            row["sections"][section] += count
    store.put(DAYS, [row | {"sections": dict(row["sections"].most_common())} for row in rows.values()])


def _empty(topic: str, day: str) -> Row:
    counts = {"documents": 0, "stories": 0, "sentiments": dict.fromkeys(SENTIMENTS, 0), "sections": Counter[str]()}
    return {"key": f"{topic}/{day}", "topic": topic, "day": day, **counts}


def _day(row: Row) -> Day:
    day = date.fromisoformat(row["day"])
    return Day(day, row["documents"], row["stories"], row["sentiments"], dict(row["sections"]))
