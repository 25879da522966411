"""A topic's events in the store: loading, rebuilding from their documents, and saving."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

from opinion.analysis.candidates import index_events
from opinion.analysis.events import current_rows
from opinion.analysis.journal import Work
from opinion.analysis.ledger import COUNTS, TOTALLED, Ledger, Totals, mention_of
from opinion.analysis.profiles import combined
from opinion.analysis.reading import Reading, read_document
from opinion.analysis.themes import vocabulary_note
from opinion.analysis.vectors import Vocabulary
from opinion.store.base import In, Row, Store, Where, batched
from opinion.store.schema.analysis import ALERTS, EVENTS
from opinion.store.schema.documents import DOCUMENTS
from opinion.topics.topic import Topic

_STORIES_REREAD = 1000  # The latest of an event's stories stand for all when its profile is rebuilt.


class Book:
    """Used only while holding the topic's lock."""

    def __init__(self, store: Store, topic: Topic, now: float) -> None:
        self.store, self.topic, self.now = store, topic, now

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        note = vocabulary_note(self.store, self.topic.name)
        return Vocabulary(list(self.topic.keywords.alternative), note["new_words"], note["usual"])

    def read(self, document: Row) -> Reading:
        return read_document(document, self.topic, self._vocabulary)

    def load(self, ids: Collection[str]) -> dict[str, Ledger]:
        """By their present ids."""
        rows = {row["key"]: row for row in current_rows(self.store, ids, Ledger.FIELDS).values()}
        return {key: Ledger.from_row(rows[key]) for key in sorted(rows)}

    def blank(self, id: str) -> Ledger:
        return Ledger(id, self.topic.name, created=self.now, updated=self.now)

    def recount(self, ledger: Ledger) -> None:
        ledger.totals = Totals()
        for document in self.store.find(DOCUMENTS, {"event": ledger.key}, fields=[*TOTALLED, *COUNTS]):
            ledger.totals.add(document)
        first = ledger.totals.first
        if first and not first["title"] and (post := self.store.get(DOCUMENTS, first["key"])):
            ledger.totals.first = mention_of(post)

    def rebuild(self, ledger: Ledger) -> None:
        """Work everything out again from the documents that are now in the event."""
        self.recount(ledger)
        where: Where = {"event": ledger.key, "hidden": False}
        found = self.store.find(DOCUMENTS, where, order=["-time"], limit=_STORIES_REREAD)
        stories = [(row, self.read(row).profile) for row in {row["story"]: row for row in found}.values()]
        ledger.profile = combined(profile for _, profile in stories)
        named_after = ledger.lead and ledger.lead.mention["key"]
        ledger.lead = None
        ledger.elect([story for story in stories if story[0]["key"] == named_after])
        ledger.elect(stories)

    def merge(self, merges: Mapping[str, str]) -> None:
        """Move documents and alerts to the events that take theirs in, and leave the old ids pointing there."""
        for table in (DOCUMENTS, ALERTS):
            for rows in batched(list(self.store.find(table, {"event": In(merges)}, fields=["event"])), 5000):
                self.store.update(table, {row["key"]: {"event": merges[row["event"]]} for row in rows})
        alias = {"topic": self.topic.name, "state": "merged", "updated": self.now}
        self.store.put(EVENTS, [{"key": old, "into": new, **alias} for old, new in merges.items()])

    def save(self, ledgers: Collection[Ledger], gone: Collection[str] = ()) -> None:
        shown = [ledger for ledger in ledgers if ledger.totals.first]
        self.store.put(EVENTS, [ledger.row() for ledger in shown])
        if emptied := [ledger.key for ledger in ledgers if not ledger.totals.first]:
            self.store.delete(EVENTS, {"key": In(emptied)})
        index_events(self.store, shown, {*gone, *emptied}, self.now)

    def finish(self, work: Work) -> None:
        """Carry out recorded moves and merges, and make the events agree with their documents. It can be repeated."""
        moved = list(self.store.find(DOCUMENTS, {"story": In(work.moves)}, fields=["story", "event"]))
        self.store.update(
            DOCUMENTS, {row["key"]: {"event": work.moves[row["story"]]} for row in moved if "event" in row}
        )
        self.merge(work.merges)
        stored = self.load(work.events)
        ledgers = [stored.get(id) or self.blank(id) for id in work.events]
        for ledger in ledgers:
            self.rebuild(ledger)
            ledger.fixed |= bool(work.moves)
            ledger.updated = self.now if work.documents else ledger.updated
        self.save(ledgers, work.merges)


def heir_of(ledgers: Iterable[Ledger]) -> Ledger:
    """Of events that merge, the largest keeps its id."""
    return max(ledgers, key=lambda ledger: (ledger.totals.counts["documents"], -ledger.created))
