"""Text that speaks for another page: a row of a list, or the summary under a linked headline."""

import re
from itertools import chain, islice

from opinion.extraction.articles.cues import is_prose, is_story_link
from opinion.extraction.layout import Box, Line
from opinion.extraction.markup import Element, bare_text

_LONGEST_ROW = 10
_TIME_OR_ADDRESS = re.compile(r"\d:\d\d(?:\W*[APap]\.?[Mm])?$|^https?:|^www\.")
_READ_ON = re.compile(r"\W*(?:(?:查看|阅读)?(?:详细|详情|全文|詳細)|read more|continue reading)\W*", re.IGNORECASE)
_NEIGHBOURS = 4
_SHORTEST_HEADLINE = 21  # Bytes: seven Chinese characters, or four English words.


def row_around(line: Line, main: int | None) -> Box | None:
    """The small box around the line that is one of several alike, each with a linked headline."""
    for box in line.box.outwards():
        if box.end - box.start > _LONGEST_ROW or (main is not None and box.holds(main)):
            break
        if box.tag not in ("p", "td") and next(box.element.iter("a"), None) is not None and _has_like_neighbours(box):
            return box
    return None


def is_headline_link(line: Line) -> bool:
    """Unlike a menu, it is one long link and not many short ones."""
    if not is_story_link(line):
        return False
    return len(line.pieces) == 1 or any(len(piece.strip().encode()) >= _SHORTEST_HEADLINE for piece in line.pieces)


def is_led_by_link(lines: list[Line], index: int, headline: range) -> bool:
    for above in range(index - 1, max(index - 4, -1), -1):
        if above in headline or is_prose(lines[above]):
            return False
        if is_headline_link(lines[above]):
            return True
    return False


def _has_like_neighbours(box: Box) -> bool:
    element = box.element
    before, after = element.itersiblings(box.tag, preceding=True), element.itersiblings(box.tag)
    names = set(element.get("class", "").split())
    alike = [
        sibling
        for sibling in chain(islice(before, _NEIGHBOURS), islice(after, _NEIGHBOURS))
        if box.tag in ("li", "tr")
        or names.intersection(sibling.get("class", "").split())
        or (not names and not sibling.get("class") and _shape(sibling) == _shape(element))
    ]
    needed = max(2, (len(alike) + 1) // 2)
    return len(alike) >= 2 and len(list(islice(filter(_has_headline, alike), needed))) == needed


def _shape(element: Element) -> list[object]:
    return [child.tag for child in element]


def _has_headline(element: Element) -> bool:
    """Links to a place in the page, and those that show a time or an address, belong to posts."""
    anchors = list(islice(element.iter("a"), 13))
    texts = (bare_text(a).strip() for a in anchors if "#" not in a.get("href", "#"))
    return len(anchors) <= 12 and any(
        _READ_ON.fullmatch(text)
        or (len(text.encode()) >= _SHORTEST_HEADLINE and not _TIME_OR_ADDRESS.search(text[:40]))
        for text in texts
    )
