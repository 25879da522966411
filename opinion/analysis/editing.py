"""Users' corrections to events. Later analysis keeps them."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

from opinion.analysis.book import Book, heir_of
from opinion.analysis.events import current_rows
from opinion.analysis.journal import Journal, Work
from opinion.analysis.rounds import new_event_id
from opinion.analysis.update import resume
from opinion.model import OpinionError
from opinion.store.base import In, Row, Store
from opinion.store.schema.analysis import EVENTS
from opinion.store.schema.documents import DOCUMENTS
from opinion.topics.topic import Topic

_PATIENCE = 30  # Seconds to wait for a round of analysis to end.


def merge_events(store: Store, topic: Topic, ids: Sequence[str], now: datetime) -> str:
    """Return the id that stays. The others keep leading to it."""
    with _editing(store, topic, now) as (book, journal):
        events = book.load({_event(store, id, topic.name)["key"] for id in ids})
        if len(events) < 2:
            raise OpinionError("A merge needs two different events. These are one already.")
        heir = heir_of([event for event in events.values() if event.state == "open"] or events.values()).key
        _carry_out(book, journal, Work(events=[heir], merges={id: heir for id in events if id != heir}))
        return heir


def split_event(store: Store, topic: Topic, id: str, stories: Collection[str], now: datetime) -> str:
    """Move these stories to a new event, and return its id."""
    with _editing(store, topic, now) as (book, journal):
        event = _event(store, id, topic.name)
        named = store.get_many(DOCUMENTS, stories, ["story", "event"])
        if strangers := [story for story in stories if named.get(story, {}).get("event") != event["key"]]:
            raise OpinionError(f"Event {id} has no story {strangers[0]}. `opinion events show {id}` lists its stories.")
        moving = sorted({row["story"] for row in named.values()})
        if not 0 < store.count(DOCUMENTS, {"story": In(moving), "hidden": False, "lead": True}) < event["stories"]:
            raise OpinionError("A split needs some of the event's stories, but not all of them.")
        new = new_event_id(event["key"], moving, now)
        _carry_out(book, journal, Work(events=[event["key"], new], moves=dict.fromkeys(moving, new)))
        return new


def dismiss_event(store: Store, id: str, dismissed: bool = True) -> None:
    """A dismissed event still takes in its new stories, but is not listed and raises no alert."""
    with Journal(store, _event(store, id)["topic"]).locked(_PATIENCE):
        change = {"state": "dismissed" if dismissed else "open", "fixed": True}
        store.update(EVENTS, {_event(store, id)["key"]: change})


def _event(store: Store, id: str, topic: str | None = None) -> Row:
    row = current_rows(store, [id], ["topic", "stories"]).get(id)
    if row is None or topic not in (None, row["topic"]):
        raise OpinionError(f"There is no event {id}{f' in {topic}' if topic else ''}. `opinion events` lists them.")
    return row


@contextmanager
def _editing(store: Store, topic: Topic, now: datetime) -> Iterator[tuple[Book, Journal]]:
    book, journal = Book(store, topic, now.timestamp()), Journal(store, topic.name)
    with journal.locked(_PATIENCE):
        store.update(DOCUMENTS, {key: {"pending": True} for key in resume(book, journal)})
        journal.record(None)
        yield book, journal


def _carry_out(book: Book, journal: Journal, work: Work) -> None:
    journal.record(work)
    book.finish(work)
    journal.record(None)
