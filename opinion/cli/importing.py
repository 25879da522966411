"""`opinion import`."""

import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

import typer

from opinion.cells import Dates
from opinion.cli.options import TopicName, moment
from opinion.cli.progress import progress
from opinion.cli.terminal import printable
from opinion.config import load_config
from opinion.files.tables import is_workbook
from opinion.files.text import read_lines
from opinion.imports import DocumentFile
from opinion.ingest import ingest_each
from opinion.model import OpinionError, Reason, wall_clock
from opinion.store import open_store
from opinion.store.documents import Outcome
from opinion.store.topics import current_topic

_SHOWN = 10  # Problems of one kind; the rest are counted.
_SAID: dict[Reason | Outcome, str] = {
    Outcome.NEW: "stored",
    Outcome.CHANGED: "with a changed text",
    Outcome.UPDATED: "updated",
    Outcome.SAME: "already stored",
    Reason.OFF_TOPIC: "off topic",
    Reason.EXCLUDED: "with an excluded keyword",
    Reason.STALE: "too old",
    Reason.LOW_SCORE: "with too low a score",
}


def import_documents(
    file: Annotated[Path, typer.Argument(help="JSON Lines, CSV or xlsx; - for standard input.")],
    topic: TopicName,
    keep_all: Annotated[bool, typer.Option("--all", help="Keep documents whatever their topic or age.")] = False,
    dates: Annotated[Literal["dmy", "mdy", "ymd"] | None, typer.Option(help="How to read 01/02/2024.")] = None,
    now: Annotated[str | None, typer.Option(help="Judge age, and read dates like 昨天, as of this time.")] = None,
) -> None:
    """Run documents through the same steps as crawled pages.

    Fields: id, url, title, body, published, reposts, comments, likes. Only body is required.
    """
    config, started = load_config(), wall_clock()
    as_of = moment(now or config.get("OPINION_NOW"), "--now", started)
    counts: Counter[str] = Counter()

    def note(kind: str, message: str) -> None:
        counts[kind] += 1
        if counts[kind] <= _SHOWN:
            print(printable(message), file=sys.stderr)

    with open_store(config) as store, _on_disk(file) as path:
        followed = current_topic(store, topic, config)
        source = DocumentFile(path, lambda text: note("unread", text), Dates(dates, as_of))
        documents = source.documents(followed.name, started)
        with progress("Importing", lambda: _line_count(path)) as advance:
            line = 0
            for document, result in ingest_each(store, followed, documents, as_of or started, keep_all):
                advance(source.line - line)
                line = source.line
                if result == Outcome.CHANGED:
                    name = document.url if document.id is None else document.id
                    note(result, f"{name} was stored with another text. That one is kept as an earlier revision.")
                else:
                    counts[result] += 1
    parts = [f"{counts[result]:,} {words}" for result, words in _SAID.items() if counts[result] or result == "new"]
    print(f"Read {counts.total() - counts['unread']:,} documents for {followed.name}: {', '.join(parts)}.")
    if source.textless:
        print(f"Rows with no text, left out: {source.textless:,}.")
    if any(counts[reason] for reason in Reason):
        print("To keep documents whatever their topic or age, add --all.")
    if counts["unread"]:
        raise OpinionError(
            f"Rows that could not be read: {counts['unread']:,}. Correct them and import the file again; "
            "nothing is stored twice."
        )


def _line_count(path: Path) -> int | None:
    with suppress(OpinionError):  # The import names the fault when it gets there.
        return None if is_workbook(path) else sum(1 for _ in read_lines(path))
    return None


@contextmanager
def _on_disk(file: Path) -> Iterator[Path]:
    """A pipe is copied first, because a file is read more than once."""
    if str(file) != "-" and not file.is_fifo():
        yield file
        return
    with TemporaryDirectory() as folder:
        with (copy := Path(folder, "input")).open("wb") as target:
            shutil.copyfileobj(sys.stdin.buffer if str(file) == "-" else file.open("rb"), target)
        yield copy
