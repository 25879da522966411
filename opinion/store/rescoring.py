"""Applying a changed topic to what is stored."""

from collections import Counter
from collections.abc import Iterator, Sequence

from opinion.model import Reason
from opinion.scoring.page import page_score, reason_to_filter, score_document
from opinion.store.base import Row, Store
from opinion.store.documents import SCORES
from opinion.store.rows import document_from_row
from opinion.store.scanning import key_batches
from opinion.store.schema.documents import DOCUMENTS
from opinion.store.stories import set_hidden
from opinion.topics.topic import Topic


def rescore(store: Store, topic: Topic) -> Iterator[Counter[str]]:
    """Score all of a topic's documents again, yielding each batch's counts."""
    for keys in key_batches(store, DOCUMENTS, {"topic": topic.name}, order=["time"]):
        yield rescore_rows(store, topic, list(store.get_many(DOCUMENTS, keys).values()))


def rescore_rows(store: Store, topic: Topic, rows: Sequence[Row]) -> Counter[str]:
    """What no longer passes the filter is hidden, not deleted, so a mistaken edit can be undone."""
    changes: dict[str, Row] = {}
    hidden: dict[str, bool] = {}
    for row in rows:
        document = document_from_row(row)
        judgment = score_document(document, topic, document.first_seen)
        document.timeliness = row["timeliness"]  # As it was judged on arrival: nothing is hidden for growing old.
        document.score = page_score(document.relevance, document.timeliness, document.site_weight)
        if change := {name: getattr(document, name) for name in SCORES if getattr(document, name) != row[name]}:
            changes[row["key"]] = change | {"pending": True}
        reason = reason_to_filter(document, judgment, topic)
        unwanted = reason is not None and not (document.trusted and reason == Reason.STALE)
        if unwanted != row["hidden"]:
            hidden[row["key"]] = unwanted
    store.update(DOCUMENTS, changes)
    set_hidden(store, hidden)
    gone = sum(hidden.values())
    return Counter(read=len(rows), changed=len(changes), hidden=gone, shown=len(hidden) - gone)
