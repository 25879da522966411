"""The store in MongoDB: a collection for each table, with the key as `_id`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from opinion.model import OpinionError
from opinion.store.base import In, Not, Range, Row, Scalar, Store, Table, Where
from opinion.store.migrations import migrate
from opinion.store.mongo_client import connect, plain_errors, without_secrets
from opinion.store.planning import beats_tags, best_index

# isort: split
# PyMongo comes after `mongo_client`, which imports it quietly.
from pymongo import IndexModel, ReplaceOne, UpdateOne
from pymongo.collection import Collection
from pymongo.errors import BulkWriteError

_DUPLICATE_KEY = 11000


class MongoStore(Store):
    def __init__(self, uri: str) -> None:
        self.location = without_secrets(uri)
        self._database = connect(uri)
        self._ready: dict[Table, Collection[Row]] = {}
        try:
            self.identity = migrate(self)
        except OpinionError:
            self.close()
            raise

    def add(self, table: Table, rows: Sequence[Row]) -> list[str]:
        if not rows:
            return []
        known: set[int] = set()
        with self._using(table) as collection:
            try:
                collection.insert_many(map(_stored, rows), ordered=False)
            except BulkWriteError as error:
                faults = error.details["writeErrors"]
                if error.details["writeConcernErrors"] or any(fault["code"] != _DUPLICATE_KEY for fault in faults):
                    raise
                known = {fault["index"] for fault in faults}
        return [row["key"] for place, row in enumerate(rows) if place not in known]

    def put(self, table: Table, rows: Sequence[Row]) -> None:
        if rows:
            with self._using(table) as collection:
                collection.bulk_write([ReplaceOne({"_id": row["key"]}, _stored(row), upsert=True) for row in rows])

    def update(self, table: Table, changes: Mapping[str, Row], expect: Where | None = None) -> int:
        if not changes:
            return 0
        expected = _filter(expect)
        writes = [
            UpdateOne(
                expected | {"_id": key},
                {"$set": {name: value for name, value in change.items() if name != "key"}},
                hint="_id_" if expected else None,
            )
            for key, change in changes.items()
        ]
        with self._using(table) as collection:
            return collection.bulk_write(writes, ordered=False).matched_count

    def delete(self, table: Table, where: Where) -> int:
        with self._using(table) as collection:
            return collection.delete_many(_filter(where), **_hint(table, where)).deleted_count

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
        if limit == 0:  # To MongoDB that means no limit.
            return
        with (
            self._using(table) as collection,
            collection.find(
                _filter(where),
                None if fields is None else dict.fromkeys(map(_field, ("key", *fields)), True),
                sort=[(_field(name.lstrip("-")), -1 if name.startswith("-") else 1) for name in order] or None,
                limit=limit or 0,
                skip=skip,
                batch_size=500,
                **_hint(table, where, order),
            ) as cursor,
        ):
            for row in cursor:
                row["key"] = row.pop("_id")
                yield row

    def count(self, table: Table, where: Where | None = None, *, at_most: int | None = None) -> int:
        if at_most == 0:
            return 0
        with self._using(table) as collection:
            options: Row = _hint(table, where) | ({"limit": at_most} if at_most else {})
            return collection.count_documents(_filter(where), **options)

    def tally(self, table: Table, where: Where | None, by: Sequence[str]) -> dict[tuple[Scalar, ...], int]:
        group = {"_id": [f"${_field(name)}" for name in by], "count": {"$sum": 1}}
        with self._using(table) as collection:
            found = collection.aggregate([{"$match": _filter(where)}, {"$group": group}], **_hint(table, where))
            return {tuple(row["_id"]): row["count"] for row in found}

    def close(self) -> None:
        self._database.client.close()

    @contextmanager
    def _using(self, table: Table) -> Iterator[Collection[Row]]:
        with plain_errors(self.location):
            if table not in self._ready:
                collection = self._database[table.name]
                if indexes := [*table.all_indexes, *(_tag_index(table, tag) for tag in table.tags)]:
                    collection.create_indexes([IndexModel(_pattern(index)) for index in indexes])
                self._ready[table] = collection
            yield self._ready[table]


def _filter(where: Where | None) -> Row:
    return {_field(name): _test(wanted) for name, wanted in (where or {}).items()}


def _field(name: str) -> str:
    return "_id" if name == "key" else name


def _stored(row: Row) -> Row:
    stored = row.copy()
    stored["_id"] = stored.pop("key")
    return stored


def _test(wanted: object) -> object:
    match wanted:
        case In(values):
            return {"$in": list(values)}
        case Range(low, high):
            return {sign: bound for sign, bound in (("$gte", low), ("$lt", high)) if bound is not None} or {"$ne": None}
        case Not(other):
            return {"$ne": other}
        case _:
            return {"$eq": wanted}


def _tag_index(table: Table, tag: str) -> tuple[str, ...]:
    """It goes on like the table's first index, so that the rows with a tag come in their usual order."""
    return (tag, *table.indexes[0]) if table.indexes else (tag,)


def _pattern(index: tuple[str, ...]) -> dict[str, int]:
    return dict.fromkeys(map(_field, index), 1)


def _hint(table: Table, where: Where | None, order: Sequence[str] = ()) -> dict[str, Any]:
    where = where or {}
    index = best_index(table, where, order)
    tag = next((tag for tag in table.tags if isinstance(where.get(tag), str | In)), None)
    if tag and not beats_tags(table, index, where):
        index = _tag_index(table, tag)
    return {"hint": _pattern(index)} if index else {}
