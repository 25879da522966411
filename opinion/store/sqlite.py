"""The store in one SQLite file."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from sqlite3 import Connection
from typing import Any

import orjson

from opinion.store.base import In, Row, Scalar, Store, Table, Where
from opinion.store.migrations import migrate
from opinion.store.sqlite_layout import is_laid_out, lay_out, quoted, side_table
from opinion.store.sqlite_pool import Pool
from opinion.store.sqlite_query import column, order_by, selection, tag_entries

_READ_AT_ONCE = 500


class SqliteStore(Store):
    def __init__(self, path: Path) -> None:
        self.location = str(path)
        self._pool = Pool(path)
        self._ready: set[Table] = set()
        self.identity = migrate(self)

    def add(self, table: Table, rows: Sequence[Row]) -> list[str]:
        if not rows:
            return []
        self._prepare(table)
        statement = f"{_insert(table)} DO NOTHING"
        with self._pool.writing(row_by_row=True) as db:
            added = [row for row in rows if db.execute(statement, _values(table, row)).rowcount]
            _write_bulky(db, table, added)
        return [row["key"] for row in added]

    def put(self, table: Table, rows: Sequence[Row]) -> None:
        if not rows:
            return
        self._prepare(table)
        replace = ", ".join(f'"{name}" = excluded."{name}"' for name in ("_row", *table.columns))
        with self._pool.writing(row_by_row=True) as db:
            db.executemany(f"{_insert(table)} DO UPDATE SET {replace}", (_values(table, row) for row in rows))
            _write_bulky(db, table, [dict.fromkeys(table.bulky) | row for row in rows])

    def update(self, table: Table, changes: Mapping[str, Row], expect: Where | None = None) -> int:
        if not changes:
            return 0
        self._prepare(table)
        where = {**(expect or {}), "key": In(changes)}
        touched = {name for change in changes.values() for name in change}
        columns = [name for name in table.columns if name in touched]  # Other columns' indexes are left alone.
        assignments = ", ".join(f'"{name}" = ?' for name in ("_row", *columns))
        with self._pool.writing(row_by_row=True) as db:
            clauses, parameters = selection(db, table, where)
            found = db.execute(f"SELECT _id, key, _row {clauses}", parameters).fetchall()
            rows = ((number, orjson.loads(row) | changes[key]) for number, key, row in found)
            values = ((_json(table, row), *map(row.get, columns), number) for number, row in rows)
            db.executemany(f'UPDATE "{table.name}" SET {assignments} WHERE _id = ?', values)
            _write_bulky(db, table, [changes[key] | {"key": key} for _, key, _ in found])
        return len(found)

    def delete(self, table: Table, where: Where) -> int:
        self._prepare(table)
        with self._pool.writing() as db:
            clauses, parameters = selection(db, table, where)
            return db.execute(f'DELETE FROM "{table.name}" WHERE _id IN (SELECT _id {clauses})', parameters).rowcount

    def find(
        self,
        table: Table,
        where: Where | None = None,
        *,
        order: Sequence[str] = (),
        limit: int | None = None,
        skip: int = 0,
        fields: Sequence[str] | None = None,
    ) -> Iterator[Row]:
        self._prepare(table)
        bulky = [name for name in table.bulky if fields is None or name in fields]
        needs_row = fields is None or any(name not in ("key", *bulky) for name in fields)
        selected = "main.key, " + ("main._row" if needs_row else "'{}'")
        selected += "".join(f", (SELECT value FROM {side_table(table, name)} WHERE _id = main._id)" for name in bulky)
        with self._pool.reading() as db:
            clauses, parameters = selection(db, table, where, order)
            clauses += f"{order_by(table, order)} LIMIT ? OFFSET ?"
            parameters += -1 if limit is None else limit, skip
            records = (
                _read_in_file_order(db, table, selected, clauses, parameters)
                if bulky and limit != 1
                else db.execute(f"SELECT {selected} {clauses}", parameters)
            )
            with closing(records):
                for key, text, *values in records:
                    row = orjson.loads(text)
                    if fields is not None:
                        row = {name: row[name] for name in fields if name in row}
                    row["key"] = key
                    if bulky:
                        row.update(pair for pair in zip(bulky, values, strict=True) if pair[1] is not None)
                    yield row

    def count(self, table: Table, where: Where | None = None, *, at_most: int | None = None) -> int:
        self._prepare(table)
        with self._pool.reading() as db:
            clauses, parameters = tag_entries(table, where) or selection(db, table, where)
            if at_most is not None:
                clauses, parameters = f"FROM (SELECT 1 {clauses} LIMIT ?)", [*parameters, at_most]
            return int(db.execute(f"SELECT count(*) {clauses}", parameters).fetchone()[0])

    def tally(self, table: Table, where: Where | None, by: Sequence[str]) -> dict[tuple[Scalar, ...], int]:
        self._prepare(table)
        groups = ", ".join(column(table, name) for name in by)
        with self._pool.reading() as db:
            clauses, parameters = selection(db, table, where)
            found = db.execute(f"SELECT {groups}, count(*) {clauses} GROUP BY {groups}", parameters)
            return {row[:-1]: row[-1] for row in found}

    def close(self) -> None:
        self._pool.close()

    def _prepare(self, table: Table) -> None:
        """Make sure that the table exists as declared."""
        if table not in self._ready:
            with self._pool.reading() as db:
                complete = is_laid_out(db, table)
            if not complete:
                with self._pool.writing() as db:
                    lay_out(db, table)
            self._ready.add(table)


def _read_in_file_order(
    db: Connection, table: Table, selected: str, clauses: str, parameters: list[object]
) -> Generator[list[Any], None, None]:
    """Find the rows first, and then read each batch from front to back, so that the disk can read ahead.

    Going backwards through a file that is not cached takes five times as long. And SQLite would read the bulky fields
    of every row that it sorts.
    """
    reading = f'SELECT _id, {selected} FROM "{table.name}" AS main WHERE _id IN (SELECT value FROM json_each(?))'
    db.execute("BEGIN")  # Both steps see the same rows.
    try:
        with closing(db.execute(f"SELECT main._id {clauses}", parameters)) as found:
            while numbers := [number for (number,) in found.fetchmany(_READ_AT_ONCE)]:
                records = {number: record for number, *record in db.execute(reading, [str(numbers)])}
                yield from map(records.__getitem__, numbers)
    finally:
        db.rollback()


def _insert(table: Table) -> str:
    names = ("key", "_row", *table.columns)
    return f'INSERT INTO "{table.name}" ({quoted(names)}) VALUES ({", ".join("?" * len(names))}) ON CONFLICT (key)'


def _values(table: Table, row: Row) -> tuple[object, ...]:
    return row["key"], _json(table, row), *map(row.get, table.columns)


def _json(table: Table, row: Row) -> str:
    slim = row.copy()
    for name in ("key", *table.bulky):
        slim.pop(name, None)
    return orjson.dumps(slim, option=orjson.OPT_PASSTHROUGH_DATETIME | orjson.OPT_PASSTHROUGH_DATACLASS).decode()


def _write_bulky(db: Connection, table: Table, rows: Sequence[Row]) -> None:
    for name in table.bulky:
        statement = f'REPLACE INTO {side_table(table, name)} SELECT _id, ? FROM "{table.name}" WHERE key = ?'
        db.executemany(statement, ((row[name], row["key"]) for row in rows if name in row))
