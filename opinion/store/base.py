"""The one interface to stored data: tables of keyed rows."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice
from typing import Any, Self, TypeVar

from opinion.model import CHINA

Row = dict[str, Any]  # JSON values only, times as epoch seconds. "key" is a string, unique in its table.
Scalar = str | int | float | bool | None
Item = TypeVar("Item")
_EPOCH = datetime(1970, 1, 1, 8, tzinfo=CHINA)


def moment(seconds: float) -> datetime:
    """A stored time. On Windows `fromtimestamp` would refuse one before 1970."""
    return _EPOCH + timedelta(seconds=seconds)


@dataclass(frozen=True)
class Kept:
    """Retention removes a row this many days after the time in this column. A row with no time there stays."""

    column: str
    days: float


@dataclass(frozen=True)
class Table:
    name: str
    columns: tuple[str, ...] = ()  # Scalar fields that can be filtered, ordered and tallied, besides "key".
    indexes: tuple[tuple[str, ...], ...] = ()
    counted: tuple[str, ...] = ()  # One more index, used only by unordered queries on just these columns.
    tags: tuple[str, ...] = ()  # Indexed lists of strings; a filter matches if any element does.
    bulky: tuple[str, ...] = ()  # Long strings or bytes, kept out of the way of queries that do not ask for them.
    kept: Kept | None = None
    derived: bool = False  # Can be rebuilt from other tables, so a backup leaves it out.

    @property
    def all_indexes(self) -> tuple[tuple[str, ...], ...]:
        return (*self.indexes, self.counted) if self.counted else self.indexes


@dataclass(frozen=True)
class In:
    values: Collection[Scalar]


@dataclass(frozen=True)
class Range:
    """From `low` up to, but not including, `high`. A missing value is in no range."""

    low: float | str | None = None
    high: float | str | None = None


@dataclass(frozen=True)
class Not:
    """Any other value, or none."""

    value: Scalar


Where = Mapping[str, Scalar | In | Range | Not]  # All must hold. None matches a missing field too.


class Store(ABC):
    """Safe to share between threads. Each change to a row is atomic. Any call may raise `Outage`."""

    identity: str  # Random, fixed when the store is created.
    location: str  # For messages; holds no password.

    @abstractmethod
    def add(self, table: Table, rows: Sequence[Row]) -> list[str]:
        """Insert the rows whose keys are new, and return those keys."""

    @abstractmethod
    def put(self, table: Table, rows: Sequence[Row]) -> None:
        """Insert the rows, replacing any with the same key."""

    @abstractmethod
    def update(self, table: Table, changes: Mapping[str, Row], expect: Where | None = None) -> int:
        """Set fields of existing rows, by key, if they still match `expect`. Return how many matched."""

    @abstractmethod
    def delete(self, table: Table, where: Where) -> int:
        """Return how many rows were removed."""

    @abstractmethod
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
        """Stream rows in bounded memory. "-time" orders downwards. With `fields`, rows hold those and "key"."""

    @abstractmethod
    def count(self, table: Table, where: Where | None = None, *, at_most: int | None = None) -> int: ...

    @abstractmethod
    def tally(self, table: Table, where: Where | None, by: Sequence[str]) -> dict[tuple[Scalar, ...], int]:
        """Count rows for each combination of these columns' values."""

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def get(self, table: Table, key: str) -> Row | None:
        return next(self.find(table, {"key": key}, limit=1), None)

    def get_many(self, table: Table, keys: Collection[str], fields: Sequence[str] | None = None) -> dict[str, Row]:
        found = (self.find(table, {"key": In(some)}, fields=fields) for some in batched(keys, 5000))
        return {row["key"]: row for rows in found for row in rows}


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
