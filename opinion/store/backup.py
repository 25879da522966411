"""The whole store as one ZIP file: a manifest, and each table as JSON Lines. Either back end reads it."""

from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import orjson

from opinion.files.text import reading
from opinion.model import OpinionError
from opinion.store.base import In, Row, Store, Table, batched
from opinion.store.migrations import META, current_format, migrate, refuse_newer
from opinion.store.scanning import key_batches
from opinion.store.schema import all_tables
from opinion.store.schema.documents import DOCUMENTS
from opinion.store.segments import FULL

Advance = Callable[[int], None]
_MANIFEST = "manifest.json"
# Of one write. Rows land all over their indexes, so a large write changes far fewer pages for each row.
_MOST_ROWS, _MOST_BYTES = 50_000, 24_000_000


def saved_tables() -> list[Table]:
    """Documents come last: whatever another table names was stored before it, so it is in the backup too."""
    return sorted((table for table in all_tables() if not table.derived), key=lambda table: table == DOCUMENTS)


def write_backup(store: Store, file: IO[bytes], advance: Advance = lambda amount: None) -> dict[str, int]:
    """Return the number of rows of each table."""
    counts = dict.fromkeys((table.name for table in saved_tables()), 0)
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for table in saved_tables():
            with archive.open(f"{table.name}.jsonl", "w", force_zip64=True) as member:
                for rows in batched(store.find(table), 200):
                    member.write(b"".join(_line(table, row) for row in rows))
                    counts[table.name] += len(rows)
                    advance(len(rows))
        archive.writestr(_MANIFEST, orjson.dumps({"format": current_format(), "rows": counts}))
    return counts


def check_backup(path: Path) -> dict[str, int]:
    """Read a backup through, so that a damaged one is refused before anything changes. Return its row counts."""
    with _opened(path) as (archive, manifest):
        counts: dict[str, int] = {name: count for name, count in manifest["rows"].items() if count}
        if unknown := counts.keys() - {table.name for table in all_tables()}:
            raise OpinionError(
                f"{path} holds tables of a later release ({', '.join(sorted(unknown))}). Upgrade opinion."
            )
        if damaged := archive.testzip() or next(
            (name for name in counts if f"{name}.jsonl" not in archive.namelist()), ""
        ):
            raise BadZipFile(f"{damaged} is damaged")
    return counts


def restore_backup(store: Store, path: Path, advance: Advance = lambda amount: None) -> None:
    """Make the store hold just what a checked backup does."""
    from opinion.store.text_index import index_ahead, index_backlog

    with _opened(path) as (archive, manifest):
        for table in all_tables():
            for keys in key_batches(store, table, size=20_000):
                store.delete(table, {"key": In(keys)})
        topics: set[str] = set()
        for table in (table for table in saved_tables() if manifest["rows"].get(table.name)):
            with archive.open(f"{table.name}.jsonl") as member:
                for rows in _batches(member, FULL if table == DOCUMENTS else _MOST_ROWS):
                    if table == DOCUMENTS:
                        for row in rows:
                            row["indexed"] = False
                            topics.add(row["topic"])
                        index_ahead(store, rows)
                    store.add(table, rows)
                    advance(len(rows))
    store.update(META, {"store": {"format": manifest["format"]}})
    migrate(store)
    for topic in topics:
        index_backlog(store, topic)


@contextmanager
def _opened(path: Path) -> Iterator[tuple[ZipFile, Row]]:
    try:
        with reading(path), ZipFile(path) as archive:
            manifest = orjson.loads(archive.read(_MANIFEST)) if _MANIFEST in archive.namelist() else {}
            match manifest:
                case {"format": int(version), "rows": dict()} if version > 0:
                    refuse_newer(version, f"The backup {path}")
                    yield archive, manifest
                case _:
                    raise BadZipFile("it has no manifest")
    # To `zipfile`, a damaged header looks like a feature that it lacks or a missing password: a RuntimeError.
    except (BadZipFile, RuntimeError, UnicodeDecodeError, orjson.JSONDecodeError) as error:
        raise OpinionError(f"{path} is not a whole file from `opinion backup` ({error}). Use another copy.") from error


def _batches(member: IO[bytes], most_rows: int) -> Iterator[list[Row]]:
    rows, size = [], 0
    for line in BufferedReader(member, 1 << 20):  # type: ignore[type-var]
        rows.append(_row(line))
        size += len(line)
        if len(rows) == most_rows or size > _MOST_BYTES:
            yield rows
            rows, size = [], 0
    yield rows


def _line(table: Table, row: Row) -> bytes:
    if binary := {name: b64encode(row[name]).decode() for name in table.bulky if isinstance(row.get(name), bytes)}:
        row = row | binary | {"$base64": list(binary)}
    return orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE)


def _row(line: bytes) -> Row:
    row: Row = orjson.loads(line)
    for name in row.pop("$base64", ()):
        row[name] = b64decode(row[name])
    return row
