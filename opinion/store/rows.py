"""A document's key, and its form as a row."""

from dataclasses import fields
from datetime import datetime
from hashlib import blake2b

from xxhash import xxh3_64_hexdigest

from opinion.model import CHINA, Document, Reply
from opinion.store.base import Row, moment
from opinion.urls import canonical

_FIELDS = [field.name for field in fields(Document) if field.name != "fingerprints"]


def _key(*parts: str) -> str:
    return blake2b("\0".join(parts).encode(), digest_size=8).hexdigest()


def url_key(topic: str, url: str) -> str:
    return _key(topic, "url", canonical(url))


def document_key(document: Document) -> str:
    if document.id is not None:
        return _key(document.topic, "id", str(document.id))
    if document.url:
        return url_key(document.topic, document.url)
    published = str(document.published.timestamp()) if document.published else ""
    return _key(document.topic, "text", document.title, document.body, published)


def row_of(document: Document) -> Row:
    """The row of a document that is new to the store, and so far a story of its own."""
    key = document_key(document)
    time = document.published or document.first_seen
    return {name: getattr(document, name) for name in _FIELDS} | {
        "key": key,
        "published": _written(document.published),
        "first_seen": document.first_seen.timestamp(),
        "replies": [{"text": reply.text, "published": _written(reply.published)} for reply in document.replies],
        # A page dated in the future would head every list until that day.
        "time": min(time, document.first_seen).timestamp(),
        "day": min(time, document.first_seen).astimezone(CHINA).date().isoformat(),
        "address": canonical(document.url) if document.url else None,
        "digest": xxh3_64_hexdigest(f"{document.title}\0{document.body}".encode()),
        "story": key,
        "lead": True,
        "copies": 1,
        "hidden": False,
        "pending": True,
        "indexed": False,
    }


def document_from_row(row: Row) -> Document:
    values: Row = {name: row[name] for name in _FIELDS if name in row} | {
        "body": row.get("body", ""),
        "published": _read(row.get("published")),
        "first_seen": moment(row["first_seen"]),
        "replies": [Reply(reply["text"], _read(reply["published"])) for reply in row.get("replies", ())],
    }
    return Document(**values)


def _written(time: datetime | None) -> str | None:
    return time.isoformat() if time else None


def _read(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None
