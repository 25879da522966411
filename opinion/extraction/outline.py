"""A page's lines with what the readers of articles and threads ask about them, each worked out once."""

from opinion.extraction.cues import ASIDE, Role, role_of
from opinion.extraction.layout import Box, Line, read_lines
from opinion.extraction.metadata import Metadata
from opinion.extraction.page import Page
from opinion.text.dates import Stamp, find_dates

_LONGEST_DATELINE = 110


class Outline:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.lines = read_lines(page.root)
        self.metadata = Metadata(page.root)
        self.tables: dict[Box, bool] = {}  # Whether each table met so far holds data.
        self._roles: dict[Box, Role] = {}
        self._asides: dict[Box, Box | None] = {}
        self._stamps: dict[Line, list[Stamp]] = {}

    def role(self, box: Box) -> Role:
        if box not in self._roles:
            self._roles[box] = role_of(box)
        return self._roles[box]

    def aside(self, box: Box, main: int | None = None) -> Box | None:
        """The nearest comments, furniture or hidden box around this one, unless it also holds the line `main`."""
        if box not in self._asides:
            outer = box.parent
            self._asides[box] = box if self.role(box) in ASIDE else outer and self.aside(outer)
        found = self._asides[box]
        return None if found and main is not None and found.holds(main) else found

    def stamps(self, line: Line) -> list[Stamp]:
        """The dates in a line of small print; those in running text belong to the story."""
        if line not in self._stamps:
            small_print = line.size < _LONGEST_DATELINE and "。" not in line.text
            self._stamps[line] = list(find_dates(line.spaced, self.page.fetched)) if small_print else []
        return self._stamps[line]
