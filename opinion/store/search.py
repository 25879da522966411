"""Searching and listing a topic's stories."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any

from opinion.store.base import In, Not, Range, Row, Store, Where, batched
from opinion.store.phrases import Phrases, alternatives
from opinion.store.planning import LOWEST
from opinion.store.queries import parse_query
from opinion.store.reader import Reader
from opinion.store.schema.documents import DOCUMENTS
from opinion.store.text_lookup import Candidates

_FEW = 2000  # Rows that can be looked up one by one within a page's time.
_MANY = 20_000  # Index entries that can be counted in a few milliseconds.
_MERIT = 1  # No document outranks a later one by this much.
_OF_A_COPY = ("site", "source", "kind")  # Copies of one story differ in these, so its lead may not have them.
_SELECTIVE = ("site", "source", "section", "places", "watched", "event")


@dataclass(frozen=True, kw_only=True)
class Filters:
    since: datetime | None = None
    until: datetime | None = None
    section: str | None = None
    site: str | None = None
    source: str | None = None
    kind: str | None = None
    sentiment: str | None = None
    genre: str | None = None
    place: str | None = None
    watched: str | None = None
    event: str | None = None
    hidden: bool = False
    order: str = "time"  # Or "rank".

    @property
    def period(self) -> Range:
        return Range(*(moment.timestamp() if moment else None for moment in (self.since, self.until)))

    def where(self, topic: str) -> dict[str, Any]:
        names = ("section", "site", "source", "kind", "sentiment", "genre", "watched", "event")
        chosen = {name: getattr(self, name) for name in names} | {"places": self.place}
        chosen["time"] = (self.since or self.until) and self.period
        return {"topic": topic, "hidden": self.hidden} | {name: value for name, value in chosen.items() if value}


@dataclass(frozen=True)
class Results:
    rows: list[Row]  # One for each story: its lead, or else the copy that matched.
    more: bool
    phrases: list[str]  # What to highlight.
    reached: datetime | None = None  # If the search ran out of patience: how far back it had read.


def search(
    store: Store,
    topic: str,
    query: str = "",
    filters: Filters | None = None,
    *,
    limit: int = 20,
    skip: int = 0,
    patience: float = 600,
) -> Results:
    """`patience` is how many texts may be read in vain, as they are for a rare phrase of common words."""
    filters, phrases = filters or Filters(), parse_query(query)
    where, reader = filters.where(topic), Reader(phrases, patience)
    if phrases.present or phrases.absent or filters.hidden or where.keys() & _OF_A_COPY:
        stories = _one_a_story(store, where, reader.within(_batches(store, topic, phrases, filters, limit + 1)), reader)
        rows = list(islice(stories, skip, skip + limit + 1))
    else:
        rows = list(_listed(store, where | {"lead": True}, filters, limit=limit + 1, skip=skip))
    sizes = {row["story"]: row["copies"] for row in _leads(store, rows, {}, ["story", "copies"])}
    return Results(
        [row | {"copies": sizes.get(row["story"], row["copies"])} for row in rows[:limit]],
        len(rows) > limit,
        [text for phrase in phrases.present for text in alternatives(phrase)],
        reader.reached,
    )


def matching(store: Store, topic: str, query: str = "", filters: Filters | None = None) -> Iterator[Row]:
    """Every matching document, reprints too. Only a batch of them is held at a time."""
    filters, phrases = filters or Filters(), parse_query(query)
    if not phrases.present:
        return filter(Reader(phrases), store.find(DOCUMENTS, filters.where(topic), order=_order(filters)))
    return filter(Reader(phrases), (row for rows in _batches(store, topic, phrases, filters, 500) for row in rows))


def _order(filters: Filters) -> list[str]:
    return ["-rank" if filters.order == "rank" else "-time"]


def _listed(store: Store, where: Where, filters: Filters, **options: Any) -> Iterator[Row]:
    if filters.order == "rank" and store.count(DOCUMENTS, where, at_most=_FEW + 1) > _FEW:
        # Too many to sort, so they are met in the index of ranks, from the highest that the period allows.
        latest = store.find(DOCUMENTS, {**where, "rank": Not(None)}, order=["-time"], limit=1, fields=["rank"])
        where = {
            **where,
            "rank": Range(LOWEST, next((row["rank"] + _MERIT for row in latest), None) if filters.until else None),
        }
    return store.find(DOCUMENTS, where, order=_order(filters), **options)


def _batches(store: Store, topic: str, phrases: Phrases, filters: Filters, size: int) -> Iterator[list[Row]]:
    """The rows that pass the filters and may hold the phrases, in order. Batches grow for a reader who goes on."""
    keys, where = _keys(store, topic, phrases, filters), filters.where(topic)
    seen: set[str] = set()  # The index may list a document twice.
    while some := list(islice(keys, size)):
        rows = {row["key"]: row for row in store.find(DOCUMENTS, where | {"key": In(set(some) - seen)})}
        yield [rows[key] for key in dict.fromkeys(some) if key in rows]
        seen.update(rows)
        size = min(size * (2 if rows else 8), 200 if rows else 1000)


def _keys(store: Store, topic: str, phrases: Phrases, filters: Filters) -> Iterator[str]:
    """Go through the index or through the filters, whichever promises fewer rows."""
    where = filters.where(topic)
    if not phrases.present:
        return (row["key"] for row in _listed(store, where, filters, fields=[]))
    candidates = Candidates(store, topic, phrases.present, filters.period)
    is_ranked, selective = filters.order == "rank", _selective(where)
    expected = candidates.estimate() if is_ranked or selective else 0
    # Listing suits a filter that leaves fewer rows than the phrases do.
    enough = min(max(expected, _FEW), _MANY)
    if any(store.count(DOCUMENTS, condition, at_most=enough) < enough for condition in selective):
        return candidates.among(store.find(DOCUMENTS, where, order=_order(filters), fields=["time"]))
    if is_ranked and expected >= 2 * _FEW:
        return candidates.among(_listed(store, where, filters, fields=["time"]))
    return _best_first(store, candidates.newest_first()) if is_ranked else candidates.newest_first()


def _selective(where: Where) -> list[Where]:
    """The filters that may leave few rows, each in a form that an index can count by itself."""
    topic = {"topic": where["topic"]}
    conditions: list[Where] = [
        {name: where[name]} | ({} if name in DOCUMENTS.tags else topic) for name in _SELECTIVE if name in where
    ]
    return [*conditions, topic | {"hidden": True, "lead": In((True, False))}] if where["hidden"] else conditions


def _best_first(store: Store, newest_first: Iterator[str]) -> Iterator[str]:
    """Ranks fall with age, so the best is known as soon as a much older document is reached."""
    waiting: list[tuple[float, str]] = []
    for keys in batched(newest_first, 100):
        rows = store.get_many(DOCUMENTS, keys, ["rank"])
        waiting = sorted([*waiting, *((row.get("rank", LOWEST), key) for key, row in rows.items())])
        ceiling = min((row["rank"] + _MERIT for row in rows.values() if "rank" in row), default=-LOWEST)
        while waiting and waiting[-1][0] >= ceiling:
            yield waiting.pop()[1]
    yield from (key for _, key in reversed(waiting))


def _one_a_story(
    store: Store, where: Where, batches: Iterator[list[Row]], test: Callable[[Row], bool]
) -> Iterator[Row]:
    """A copy stands for its story only if the lead, which has its own place in the order, does not match."""
    shown: set[str] = set()
    for rows in batches:
        leads = {lead["story"]: lead for lead in _leads(store, rows, where)}
        led: set[str] = set()
        for row in rows:
            story = row["story"]
            if not row["lead"] and story in leads and test(leads.pop(story)):
                led.add(story)
            if story not in shown and (row["lead"] or story not in led) and test(row):
                shown.add(story)
                yield row


def _leads(store: Store, rows: list[Row], where: Where, fields: list[str] | None = None) -> Iterator[Row]:
    """The leads of those rows that are not leads themselves."""
    stories = {row["story"] for row in rows if not row["lead"]}
    return store.find(DOCUMENTS, {**where, "story": In(stories), "lead": True}, fields=fields) if stories else iter(())
