"""Where a batch's results go: into the store, or into files."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

import orjson

from opinion.batch.gathering import Gathering
from opinion.extraction.reuse import scope_of
from opinion.files.output import replacing
from opinion.store.base import Store, batched
from opinion.store.documents import Outcome, save_documents
from opinion.store.rules import offer_rule

_FIELDS = (
    "url",
    "title",
    "body",
    "published",
    "byline",
    "credit",
    "kind",
    "site",
    "relevance",
    "score",
    "terms",
    "replies",
)
_DOCUMENTS_IN_A_WRITE = 500


def store_results(gathering: Gathering, store: Store, now: datetime) -> Counter[Outcome]:
    """The store joins each document to its copies, also to those that it held before."""
    outcomes: Counter[Outcome] = Counter()
    for keys in batched(gathering.prints, _DOCUMENTS_IN_A_WRITE):
        documents = [gathering.document(key) for key in keys]
        for document in documents:
            if document.published:  # Retention counts from here. An undated page has no other time than its saving.
                document.first_seen = now
        outcomes.update(save_documents(store, documents))
    for known, index in gathering.rules():
        offer_rule(store, known, index.url, index.fetched)
    return outcomes


def write_results(gathering: Gathering, stories: dict[str, str], folder: Path) -> None:
    documents = (
        {**{name: getattr(document, name) for name in _FIELDS}, "story": stories[key]}
        for key in gathering.prints
        for document in [gathering.document(key)]
    )
    lists = (
        {"url": index.url, "records": index.listing.records, "next_page": index.listing.next_page}
        for index in gathering.indexes()
    )
    rules = (
        {"scope": scope_of(index.url), **asdict(known.rule), "example": index.url} for known, index in gathering.rules()
    )
    for name, rows in (("documents", documents), ("lists", lists), ("rules", rules)):
        _write(folder / f"{name}.jsonl", rows)


def _write(path: Path, rows: Iterable[object]) -> None:
    with replacing(path) as file:
        file.writelines(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows)
