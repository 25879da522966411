"""Finding a table's columns by their headings, whatever the case, width, spacing or remark in brackets."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping

Columns = Mapping[str, Collection[str]]  # Each column's name, and the other headings that it may have.


class Headings:
    def __init__(self, columns: Columns, required: Collection[str] = ()) -> None:
        self._spellings = {name: [_plain(text) for text in (name, *aliases)] for name, aliases in columns.items()}
        self._required = set(required)

    def places(self, cells: Iterable[str]) -> dict[str, int]:
        """Where each column is. If several headings could mean it, the earliest spelling of `columns` wins."""
        headings = [_plain(cell[:80]) for cell in cells]
        return {
            name: headings.index(found)
            for name, spellings in self._spellings.items()
            if (found := next((spelling for spelling in spellings if spelling in headings), None))
        }

    def fit(self, cells: Iterable[str]) -> int:
        """How many of the cells are headings; 0 if a required one is missing."""
        places = self.places(cells)
        return len(set(places.values())) if self._required <= places.keys() else 0


def _plain(heading: str) -> str:
    return re.sub(r"(?<=.)\(.*?\)|[\W_]", "", unicodedata.normalize("NFKC", heading).casefold())
