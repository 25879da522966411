"""Connections to one SQLite file, for any number of threads and processes."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from opinion.model import OpinionError, Outage

PATIENCE = 30  # Seconds to wait for another process's write.
_SETTINGS = """
    PRAGMA synchronous = FULL; PRAGMA secure_delete = FAST; PRAGMA cache_size = -32000;
    PRAGMA wal_autocheckpoint = 8000; PRAGMA journal_size_limit = 64000000;
"""
_REMEDIES = {
    sqlite3.SQLITE_FULL: "Free some disk space.",
    sqlite3.SQLITE_IOERR: "Check that the disk is attached and not full.",
    sqlite3.SQLITE_BUSY: "Another program is holding it; try again when that has finished.",
    sqlite3.SQLITE_READONLY: "Check the permissions of the file and its folder.",
    sqlite3.SQLITE_CANTOPEN: "Check the permissions of the file and its folder, and that the disk is not full.",
}


def connect(path: Path, settings: str, patience: float) -> sqlite3.Connection:
    """A connection with a write-ahead log and these pragmas. It waits `patience` seconds for another's write."""
    db = sqlite3.connect(path, timeout=patience, isolation_level=None, check_same_thread=False)
    deadline = time.monotonic() + patience
    while True:  # SQLite does not wait when two processes switch a new file to WAL at once.
        try:
            db.execute("PRAGMA journal_mode = WAL")
            db.executescript(settings)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                db.close()
                raise
            time.sleep(0.02)
        else:
            return db


class Pool:
    """A call borrows a connection of its own, so a half-read result never blocks its reader's writes."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._idle: list[sqlite3.Connection] = []
        self._writer = threading.Lock()  # Threads queue here; SQLite's own waiting is by sleeps.

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        try:
            try:
                db = self._idle.pop()
            except IndexError:
                db = connect(self._path, _SETTINGS, PATIENCE)
            try:
                yield db
            finally:
                self._idle.append(db)
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            problem = f"The store at {self._path} cannot be used ({error})."
            if code in _REMEDIES:
                raise Outage(f"{problem} {_REMEDIES[code]}") from error
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise OpinionError(f"{problem} Move the file away and run `opinion restore` with a backup.") from error
            raise

    @contextmanager
    def writing(self, row_by_row: bool = False) -> Iterator[sqlite3.Connection]:
        """To be able to undo a statement, SQLite copies each page that it changes to a temporary file: some 100 KB for
        one document. Where each statement changes just one row, those copies can stay in memory."""
        with self._writer, self.reading() as db:
            db.execute(f"PRAGMA temp_store = {'MEMORY' if row_by_row else 'FILE'}")
            try:
                with db:
                    db.execute("BEGIN IMMEDIATE")
                    yield db
            finally:
                db.execute("PRAGMA temp_store = FILE")  # A reader may sort more than memory should hold.

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()
