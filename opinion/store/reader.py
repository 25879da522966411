"""Checking texts for a search's phrases, with a limit to the effort."""

from collections.abc import Iterator
from datetime import datetime
from math import inf

from opinion.store.base import Row, moment
from opinion.store.phrases import Phrases, matcher


class Reader:
    def __init__(self, phrases: Phrases, patience: float = inf) -> None:
        self._matches = matcher(phrases) if phrases.present or phrases.absent else None
        self._patience = patience
        self.reached: datetime | None = None

    def __call__(self, row: Row) -> bool:
        found = self._matches is None or self._matches(row)
        self._patience -= not found
        return found

    def within(self, batches: Iterator[list[Row]]) -> Iterator[list[Row]]:
        """The batches, until too many texts have failed. Then `reached` is where a further search should end."""
        for rows in filter(None, batches):
            if self._patience <= 0:
                self.reached = moment(max(row["time"] for row in rows) + 1)
                return
            yield rows
