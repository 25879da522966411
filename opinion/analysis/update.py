"""Bringing a topic's labels, events, ranks, daily counts and alerts up to date."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from opinion.analysis.book import Book
from opinion.analysis.clustering import Thresholds
from opinion.analysis.journal import Busy, Journal
from opinion.analysis.rounds import Round
from opinion.analysis.times import DAY
from opinion.analysis.warning import FRESH
from opinion.model import Clock
from opinion.store.base import Range, Store, Where
from opinion.store.schema.documents import DOCUMENTS
from opinion.topics.topic import Topic

_ROUND = 1000  # Documents. Clustering a round takes time and memory with the square of this.


@dataclass(frozen=True)
class Progress:
    documents: int
    events: int
    alerts: int
    more: bool  # Documents are still pending.


def horizon(now: datetime) -> float:
    """Earlier documents are archives, which are analysed only when asked for."""
    return now.timestamp() - 366 * DAY


def analyse(
    store: Store,
    topic: Topic,
    now: datetime,
    everything: bool = False,
    at_most: int | None = None,
    *,
    patience: float = 0,
    thresholds: Thresholds = Thresholds(),  # noqa: B008 (frozen)
    clock: Clock | None = None,
    on_round: Callable[[int], object] = lambda documents: None,
) -> Progress:
    """Analyse the pending documents of the last year, or of every date. Those that may raise an alert go first.

    If another process is at it, wait `patience` seconds for a turn. A long run needs a `clock` to date its alerts by,
    since delivery does not look far back for them.
    """
    book, journal = Book(store, topic, now.timestamp()), Journal(store, topic.name)
    fresh = book.now - FRESH
    periods = Range(fresh), Range(None if everything else horizon(now), fresh)
    documents, events, alerts = 0, set[str](), 0

    def pending(most: int) -> list[str]:
        keys: list[str] = []
        for period in periods:
            where: Where = {"topic": topic.name, "pending": True, "time": period}
            rows = store.find(DOCUMENTS, where, order=["time"], limit=most - len(keys), fields=[])
            keys += [row["key"] for row in rows]
        return keys

    while more := bool(pending(1) or journal.unfinished()):
        room = _ROUND if at_most is None else min(_ROUND, at_most - documents)
        if room <= 0:
            break
        try:
            with journal.locked(patience):
                book.now = clock().timestamp() if clock else book.now
                keys = resume(book, journal) or pending(room)
                touched, raised = Round(book, journal, keys, thresholds).run()
        except Busy:
            break
        documents, alerts = documents + len(keys), alerts + raised
        events |= touched
        on_round(len(keys))
    return Progress(documents, len(events), alerts, more)


def resume(book: Book, journal: Journal) -> list[str]:
    """Mend the events of a round that was cut short, and return the documents that it had taken."""
    if (work := journal.unfinished()) is None:
        return []
    book.finish(work)
    # The events now count these as they are, so the next round must recount and not add what has changed.
    counted = book.store.get_many(DOCUMENTS, work.documents, ["counted"])
    void = {key: {"counted": row["counted"] | {"rest": ""}} for key, row in counted.items() if "counted" in row}
    book.store.update(DOCUMENTS, void)
    return work.documents
