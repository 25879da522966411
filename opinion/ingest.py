"""The four steps that every document takes: extract, fingerprint, filter, store."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING, Any

from opinion.model import Document, Reason
from opinion.scoring.page import reason_to_filter, score_document
from opinion.store.base import Store
from opinion.store.documents import Outcome, save_documents
from opinion.store.segments import FULL
from opinion.stories.fingerprints import fingerprints
from opinion.text.masking import mask
from opinion.urls import host_of

if TYPE_CHECKING:
    from opinion.extraction.article import Article
    from opinion.topics.topic import Topic

LONGEST_BODY = 1_000_000  # Characters.
_BATCH_CHARACTERS = 6_000_000


def to_document(article: "Article", url: str, topic_name: str, now: datetime) -> Document:
    return Document(
        topic=topic_name,
        url=url,
        first_seen=now,
        kind="thread" if article.kind == "thread" else "article",
        title=article.title,
        body=article.body,
        published=article.published,
        byline=article.byline,
        credit=article.credit,
        replies=list(article.replies),
        comments=len(article.replies),
    )


def prepare(document: Document) -> None:
    """Make a document fit to keep: mask personal numbers, and name its site."""
    document.title, document.body = _clean(document.title), _clean(document.body[:LONGEST_BODY])
    document.byline, document.credit = _clean(document.byline), _clean(document.credit)
    document.replies = [replace(reply, text=_clean(reply.text)) for reply in document.replies]
    document.extra = _plain(document.extra)
    if document.url:
        document.site = host_of(document.url)


def _clean(text: str) -> str:
    """Half a surrogate pair, as a cut JSON string holds, cannot be stored."""
    return mask(text.encode(errors="replace").decode().replace("\0", ""))


def _plain(value: Any) -> Any:
    """A field of a user's own spider as a JSON value that both back ends can hold."""
    match value:
        case dict():
            return {_clean(str(name)): _plain(inner) for name, inner in value.items()}
        case list() | tuple() | set() | frozenset():
            return [_plain(inner) for inner in value]
        case None | bool() | float():
            return value
        case int() if abs(value) < 2**63:
            return value
        case datetime():
            return value.isoformat()
        case _:
            return _clean(str(value))


def fingerprint(document: Document) -> None:
    document.fingerprints = fingerprints(document.body)


def screen(document: Document, topic: "Topic", now: datetime) -> Reason | None:
    """Score the document, and say why it should not be kept, if so."""
    return reason_to_filter(document, score_document(document, topic, now), topic)


def ingest_each(
    store: Store, topic: "Topic", documents: Iterable[Document], now: datetime, keep_all: bool = False
) -> Iterator[tuple[Document, Reason | Outcome]]:
    """Take documents through every step, a batch at a time, and say what became of each."""
    batch: list[Document] = []
    characters = 0
    for document in documents:
        document.trusted |= keep_all
        prepare(document)
        if (reason := screen(document, topic, now)) and not keep_all:
            yield document, reason
            continue
        fingerprint(document)
        batch.append(document)
        characters += len(document.body)
        if len(batch) == FULL or characters > _BATCH_CHARACTERS:
            yield from zip(batch, save_documents(store, batch), strict=True)
            batch, characters = [], 0
    yield from zip(batch, save_documents(store, batch), strict=True)


def ingest(
    store: Store, topic: "Topic", documents: Iterable[Document], now: datetime, keep_all: bool = False
) -> Counter[str]:
    return Counter(result.value for _, result in ingest_each(store, topic, documents, now, keep_all))
