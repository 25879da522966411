"""`opinion export`."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Literal

import typer

from opinion.cli.options import Since, TopicName, Until, period, stored_topic
from opinion.cli.progress import progress, tracked
from opinion.config import load_config
from opinion.delivery.exports import FORMATS, write_export
from opinion.files.output import replacing, writing
from opinion.model import OpinionError, wall_clock
from opinion.store import open_store
from opinion.store.schema.documents import DOCUMENTS
from opinion.store.search import Filters, matching


def export_documents(
    topic: TopicName,
    format: Annotated[
        Literal["jsonl", "csv", "xlsx"] | None, typer.Option(help="By default the file's suffix, else jsonl.")
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="By default, standard output.")] = None,
    query: Annotated[str, typer.Option(help="Only documents that this search finds.")] = "",
    since: Since = None,
    until: Until = None,
    hidden: Annotated[bool, typer.Option("--hidden", help="Those that a rescore or a mark set aside.")] = False,
) -> None:
    """Write every stored document, reprints too, newest first."""
    suffix = output.suffix.lower().lstrip(".") if output else ""
    chosen = format or (suffix if suffix in FORMATS else "jsonl")
    if chosen == "xlsx" and not output and sys.stdout.isatty():
        raise OpinionError("A workbook cannot be shown in a terminal. Give --output FILE.xlsx.")
    config = load_config()
    start, end = period(since, until, wall_clock())
    filters = Filters(since=start, until=end, hidden=hidden)
    with open_store(config) as store:
        name = stored_topic(store, topic, config)
        with (
            writing("Standard output"),
            replacing(output) if output else nullcontext(sys.stdout.buffer) as file,
            progress("Exporting", lambda: None if query else store.count(DOCUMENTS, filters.where(name))) as advance,
        ):
            write_export(tracked(matching(store, name, query, filters), advance), chosen, file)
