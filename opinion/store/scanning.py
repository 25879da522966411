"""Going through a whole table, for long jobs that write as they read."""

from collections.abc import Iterator, Sequence
from tempfile import SpooledTemporaryFile

import orjson

from opinion.files.output import writing
from opinion.store.base import Store, Table, Where, batched

_IN_MEMORY = 1_000_000  # Bytes of keys; a longer list goes to a temporary file.


def key_batches(
    store: Store, table: Table, where: Where | None = None, *, order: Sequence[str] = (), size: int = 1000
) -> Iterator[list[str]]:
    """The keys of the rows that match at the start.

    They are all listed first: SQLite's log grows for as long as a cursor is open, and a job's own writes could move
    rows under it.
    """
    with SpooledTemporaryFile(_IN_MEMORY) as listed:
        for rows in batched(store.find(table, where, order=order, fields=[]), size):
            with writing("A temporary file"):
                listed.write(orjson.dumps([row["key"] for row in rows], option=orjson.OPT_APPEND_NEWLINE))
        listed.seek(0)
        yield from map(orjson.loads, listed)
