"""`opinion mark`."""

from typing import Annotated, Literal

import typer

from opinion.cli.options import TopicName
from opinion.cli.terminal import printable
from opinion.config import load_config
from opinion.model import Document, OpinionError, wall_clock
from opinion.store import open_store
from opinion.store.base import Row, Store
from opinion.store.feedback import mark_document
from opinion.store.rows import document_key
from opinion.store.schema.documents import DOCUMENTS
from opinion.store.topics import current_topic
from opinion.urls import canonical

_MARKS = {"relevant": True, "irrelevant": False, "clear": None}


def mark(
    document: Annotated[str, typer.Argument(help="A stored document's URL, id or story id.")],
    verdict: Annotated[Literal["relevant", "irrelevant", "clear"], typer.Argument()],
    topic: TopicName,
) -> None:
    """Mark a document as relevant or not. Its reprints follow, and later texts like it lean the same way."""
    config = load_config()
    with open_store(config) as store:
        name = current_topic(store, topic, config).name
        row = _find(store, name, document)
        mark_document(store, config, row["key"], _MARKS[verdict])
    done = "Cleared the mark of" if verdict == "clear" else f"Marked as {verdict}"
    print(f"{done}: {printable(row['title'] or document)}")
    print(f"`opinion rescore --topic {name}` applies what was learned to the other stored documents.")


def _find(store: Store, name: str, given: str) -> Row:
    by_id = document_key(Document(name, "", wall_clock(), id=given))
    for where in ({"key": by_id}, {"key": given}, {"address": canonical(given)}):
        if row := next(store.find(DOCUMENTS, {"topic": name} | where, limit=1, fields=["title"]), None):
            return row
    raise OpinionError(
        f"{name} has no stored document {given}. If it was filtered out, bring it in with `opinion import --all` first."
    )
