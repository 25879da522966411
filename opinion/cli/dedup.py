"""`opinion dedup`."""

from typing import Annotated

import typer

from opinion.cli.options import stored_topic
from opinion.cli.progress import progress
from opinion.config import load_config
from opinion.store import open_store, reprints
from opinion.store.base import Store, Where
from opinion.store.documents import stored_topics
from opinion.store.schema.documents import DOCUMENTS


def dedup(topic: Annotated[str | None, typer.Option(metavar="NAME", help="By default, every topic.")] = None) -> None:
    """Fingerprint every stored document again, and merge or split stories accordingly."""
    config = load_config()
    with open_store(config) as store:
        names = [stored_topic(store, topic, config)] if topic else list(stored_topics(store))
        for name in names:
            _dedup_topic(store, name)
        if not names:
            print("No documents are stored yet.")


def _dedup_topic(store: Store, topic: str) -> None:
    leads: Where = {"topic": topic, "lead": True}
    documents, before = store.count(DOCUMENTS, {"topic": topic}), store.count(DOCUMENTS, leads)
    with progress(topic, lambda: documents) as advance:
        for passed in reprints.dedup(store, topic):
            advance(passed)
    print(f"{topic}: {documents:,} documents in {store.count(DOCUMENTS, leads):,} stories ({before:,} before).")
