"""Saving documents. Every step can be repeated, so a page that is done twice is stored once."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from enum import StrEnum

from opinion.model import Document
from opinion.store.base import Range, Row, Store
from opinion.store.rows import row_of
from opinion.store.schema.documents import DOCUMENTS, REVISIONS
from opinion.store.stories import settle
from opinion.urls import canonical

SCORES = ("relevance", "timeliness", "site_weight", "score", "terms", "watched")
_COUNTS = ("reposts", "comments", "likes")
_MOST_REVISIONS = 20
_FEW = 50


class Outcome(StrEnum):
    NEW = "new"
    CHANGED = "changed"  # Its text differs from the stored one, which is kept as a revision.
    UPDATED = "updated"  # The same text, with newer counts, replies or other details.
    SAME = "same"


def save_documents(store: Store, documents: Sequence[Document]) -> list[Outcome]:
    """Store the documents, join them to their copies and set each one's `story`."""
    from opinion.store.reprints import link, relink  # These two bring NumPy, which readers do without.
    from opinion.store.text_index import index_ahead, index_backlog

    rows = [row_of(document) for document in documents]
    # A crawl's few documents are nearly always new, and adding them finds out without another round trip.
    stored = store.get_many(DOCUMENTS, {row["key"] for row in rows}) if len(rows) > _FEW else {}
    first = {row["key"]: row for row in reversed(rows) if row["key"] not in stored}
    index_ahead(store, list(first.values()))
    added = set(store.add(DOCUMENTS, list(reversed(first.values()))))
    stored |= first | store.get_many(DOCUMENTS, first.keys() - added)

    outcomes: list[Outcome] = []
    changes: dict[str, Row] = {}
    earlier: list[Row] = []
    for row in rows:
        key, old = row["key"], stored[row["key"]]
        if key in added and row is old:
            outcomes.append(Outcome.NEW)
        elif change := _change(old, row):
            outcomes.append(Outcome.CHANGED if "digest" in change else Outcome.UPDATED)
            earlier += [_revision(old, row["first_seen"])] if "digest" in change else []
            changes[key] = changes.get(key, {"pending": True}) | change
            stored[key] = old | change
        else:
            outcomes.append(Outcome.SAME)
    _keep_revisions(store, earlier)
    store.update(DOCUMENTS, changes)

    prints = {row["key"]: document.fingerprints for row, document in zip(rows, documents, strict=True)}
    stories = {key: row["story"] for key, row in stored.items()} | link(store, stored, prints)
    if reworded := {stories[key] for key, change in changes.items() if "digest" in change}:
        stories |= relink(store, reworded)
    stories |= settle(store, [key for key, change in changes.items() if "time" in change or "hidden" in change])
    for row, document in zip(rows, documents, strict=True):
        document.story = stories[row["key"]]
    for topic in {document.topic for document in documents}:
        index_backlog(store, topic)
    return outcomes


def _change(old: Row, new: Row) -> Row:
    """What a later sight of a document alters. What that sight does not know is left as it is."""
    names = [name for name in ("replies", "extra", "byline", "credit", "trusted") if new[name]]
    if new["url"] and new["address"] != old["address"]:
        names += "url", "address", "site"
    if any(new[name] for name in _COUNTS):
        names += _COUNTS
    # "3 hours ago" gives a slightly different time at each visit.
    if new["published"] and new["published"] != old["published"] and (not old["published"] or new["day"] != old["day"]):
        names += "published", "time", "day"
    change = {name: new[name] for name in names if new[name] != old.get(name)}
    if new["digest"] != old["digest"]:
        change |= {name: new[name] for name in ("title", "body", "digest", "indexed", *SCORES)}
        change["changed"] = new["first_seen"]
    if "time" in change:
        change["indexed"] = False
    if old["hidden"] and "trusted" in change and new["relevance"]:  # An excluded keyword or a mark makes that 0.
        change["hidden"] = False
    if old.get("withdrawn"):
        change["withdrawn"] = None
    return change


def _revision(old: Row, time: float) -> Row:
    key = f"{old['key']} {old['digest']}"
    return {"key": key, "document": old["key"], "title": old["title"], "body": old["body"], "time": time}


def _keep_revisions(store: Store, earlier: list[Row]) -> None:
    """A page that differs at every visit keeps its first text and its latest ones."""
    store.add(REVISIONS, earlier)
    for key in {revision["document"] for revision in earlier}:
        kept = list(store.find(REVISIONS, {"document": key}, order=["-time"], fields=[]))
        for revision in kept[_MOST_REVISIONS - 1 : -1]:
            store.delete(REVISIONS, {"key": revision["key"]})


def stored_topics(store: Store) -> Iterator[str]:
    """The topics that have documents, with one look at an index for each."""
    start = ""
    while rows := list(store.find(DOCUMENTS, {"topic": Range(start)}, order=["topic"], limit=1, fields=["topic"])):
        yield rows[0]["topic"]
        start = rows[0]["topic"] + "\0"


def revisions(store: Store, key: str) -> list[Row]:
    """A document's earlier texts, the latest first."""
    return list(store.find(REVISIONS, {"document": key}, order=["-time"]))


def mark_withdrawn(store: Store, topic: str, url: str, now: datetime) -> bool:
    """Note that a stored page has gone; its text stays. Return whether this is news."""
    rows = store.find(DOCUMENTS, {"address": canonical(url), "topic": topic, "withdrawn": None}, fields=[])
    return store.update(DOCUMENTS, {row["key"]: {"withdrawn": now.timestamp(), "pending": True} for row in rows}) > 0
