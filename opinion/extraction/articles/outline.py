"""A page's lines, with what the readers of articles and threads ask about them, each worked out once."""

import re

from opinion.extraction.articles.cues import is_dateline, is_prose
from opinion.extraction.articles.metadata import Metadata
from opinion.extraction.articles.roles import ASIDE, Role, role_of
from opinion.extraction.articles.titles import Titles
from opinion.extraction.layout import Box, Line, read_lines
from opinion.extraction.page import Page
from opinion.text.dates import Stamp, find_dates

_LONGEST_DATELINE = 110
_DIALOG_WORDS = re.compile(r"您|确定|取消|扫[码描一]|登录|\b(?:[Yy]our|[Ss]ubscri\w+|[Ss]ign|access|account)\b")


class Outline:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.metadata = Metadata(page.root)
        self.titles = Titles(self.metadata)
        self.lines = read_lines(page.root)
        self.tables: dict[Box, Box | None] = {}  # For each box met so far, the table of data around it.
        self._roles: dict[Box, Role] = {}
        self._asides: dict[Box, Box | None] = {}
        self._folded: dict[Box, bool] = {}
        self._stamps: dict[Line, list[Stamp]] = {}

    def role(self, box: Box) -> Role:
        if box not in self._roles:
            self._roles[box] = role_of(box, self.lines)
        return self._roles[box]

    def set_aside(self, boxes: set[Box]) -> None:
        """Treat these as furniture from now on."""
        self._roles.update(dict.fromkeys(boxes, Role.FURNITURE))
        self._asides.clear()

    def aside(self, box: Box, main: int | None = None) -> Box | None:
        """The nearest comments, furniture or hidden box around this one, unless it also holds the line `main`."""
        if box not in self._asides:
            outer = box.parent
            self._asides[box] = box if self.role(box) in ASIDE else outer and self.aside(outer)
        found = self._asides[box]
        return None if found and main is not None and found.start <= main < found.end else found

    def is_folded(self, aside: Box) -> bool:
        """Whether a box hides paragraphs until "read more" is pressed, as opposed to a dialog."""
        if aside not in self._folded:
            own = self.lines[aside.start : aside.end] if self.role(aside) is Role.HIDDEN else []
            told = [line for line in own if is_prose(line) and not _DIALOG_WORDS.search(line.text)]
            told = [line for line in told if line.box.tag != "li"]
            self._folded[aside] = len(told) > max(1, len(own) * 0.6) and sum(line.size for line in told) > 60
        return self._folded[aside]

    def stamps(self, line: Line) -> list[Stamp]:
        """The dates in a line of small print; those in running text belong to the story."""
        if line not in self._stamps:
            small_print = line.size < _LONGEST_DATELINE and ("。" not in line.text or is_dateline(line))
            self._stamps[line] = list(find_dates(line.spaced, self.page.fetched)) if small_print else []
        return self._stamps[line]
