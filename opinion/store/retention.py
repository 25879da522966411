"""Keeping the store bounded."""

from datetime import datetime, timedelta

from opinion.config import Config
from opinion.model import OpinionError
from opinion.store.base import In, Range, Store, batched
from opinion.store.documents import stored_topics
from opinion.store.schema import all_tables
from opinion.store.schema.documents import DOCUMENTS, FINGERPRINTS, PAIRS, REVISIONS, SEGMENTS
from opinion.store.segments import member_keys

KEEP_DAYS = 730
_BATCH = 1000  # Rows removed at a time, so that other writers never wait long.


def horizon(config: Config, now: datetime) -> datetime | None:
    """A story goes once all its copies were first seen before this moment; None keeps them for ever."""
    days = config.get("OPINION_KEEP_DAYS") or str(KEEP_DAYS)
    if not days.isdecimal() or int(days) > 36_500:
        raise OpinionError(f"OPINION_KEEP_DAYS is {days}. Use a whole number of days up to 36500, or 0 for no limit.")
    return now - timedelta(days=int(days)) if int(days) else None


def expire(store: Store, config: Config, now: datetime) -> dict[str, int]:
    """Remove what is past its time, and return how many rows each table lost."""
    removed = {}
    if before := horizon(config, now):
        removed[DOCUMENTS.name] = sum(_expire_stories(store, topic, before) for topic in stored_topics(store))
    for table in all_tables():
        if table.kept:
            old = {table.kept.column: _until(now - timedelta(days=table.kept.days))}
            keys = (row["key"] for row in store.find(table, old, fields=[]))
            removed[table.name] = sum(store.delete(table, {**old, "key": In(some)}) for some in batched(keys, _BATCH))
    return {name: count for name, count in removed.items() if count}


def _until(moment: datetime) -> Range:
    return Range(high=moment.timestamp())


def _expire_stories(store: Store, topic: str, before: datetime) -> int:
    removed = 0
    old = store.find(DOCUMENTS, {"topic": topic, "first_seen": _until(before), "lead": True}, fields=["story"])
    for stories in batched([row["story"] for row in old], _BATCH):
        copies = list(store.find(DOCUMENTS, {"story": In(stories)}, fields=["story", "first_seen"]))
        alive = {row["story"] for row in copies if row["first_seen"] >= before.timestamp()}
        keys = In([row["key"] for row in copies if row["story"] not in alive])
        store.delete(FINGERPRINTS, {"key": keys})
        store.delete(PAIRS, {"ends": keys})
        store.delete(REVISIONS, {"document": keys})
        removed += store.delete(DOCUMENTS, {"key": keys})
    if removed:
        _shrink_index(store, topic, before)
    return removed


def _shrink_index(store: Store, topic: str, before: datetime) -> None:
    """Rebuild the old segments that have lost most of their documents."""
    from opinion.store.text_index import rebuild

    segments = store.find(SEGMENTS, {"topic": topic, "seen": _until(before)})
    thin = [
        segment["key"]
        for segment in segments
        if 2 * store.count(DOCUMENTS, {"key": In(list(member_keys(segment)))}) <= segment["size"]
    ]
    rebuild(store, topic, thin)
