"""The records that one list or query has shown, and what else is needed to take it up again."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from xxhash import xxh3_64_hexdigest

from opinion.model import Record
from opinion.store.base import Row
from opinion.urls import canonical

LEAST_KEPT = 1000
PAGE_BACK_SLACK = 86_400.0  # Lists print days, and post-date items.


def identity(url: str) -> str:
    return xxh3_64_hexdigest(canonical(url).encode())


@dataclass
class Snapshot:
    key: str
    source: str
    time: float | None = None  # When it was last read to the end.
    known: dict[str, None] = field(default_factory=dict)  # An ordered set, latest first.
    newest: float | None = None
    validators: dict[str, str] = field(default_factory=dict)  # Request headers for a conditional request.
    topic_version: int = -1  # With `offered`: when the crawl last got every record, known or not.
    offered: float = 0.0
    doubts: int = 0  # Polls in a row that ended at an empty page.
    cursor: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def from_row(cls, row: Row) -> Self:
        fields: Row = row | {"known": dict.fromkeys(row["known"].split())}
        return cls(**fields)

    def to_row(self) -> Row:
        return vars(self) | {"known": " ".join(self.known)}

    def knows(self, record: Record) -> bool:
        return identity(record.url) in self.known

    def remember(self, records: Sequence[Record]) -> None:
        latest = dict.fromkeys(identity(record.url) for record in records)
        self.known = dict.fromkeys(list(latest | self.known)[: max(LEAST_KEPT, 2 * len(latest))])
        self.newest = max([*times_of(records), self.newest or 0.0]) or None
        self.doubts = 0 if records else self.doubts

    def is_met_in(self, records: Sequence[Record]) -> bool:
        """Whether this page of a list, newest first, reaches back to what is known. Pinned rows do not count."""
        times = times_of(records)
        if times and self.newest and max(times) < self.newest - PAGE_BACK_SLACK:
            return True
        known = [record for record in records if self.knows(record)]
        last, known_times = times_of(records[-1:]), times_of(known)
        if last and known_times and last[0] > max(known_times):
            return False
        return any(map(self.knows, records[len(records) // 2 :]))


def times_of(records: Sequence[Record]) -> list[float]:
    return [record.published.timestamp() for record in records if record.published]
