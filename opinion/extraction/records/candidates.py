"""The links of a page that may be a record's, and how much each looks like a headline."""

import re
from typing import cast

from lxml import etree

from opinion.extraction.anchors import anchor_text, is_titled, says_nothing
from opinion.extraction.markup import HEADINGS, MOST_LINKS, Element, size
from opinion.extraction.resolving import Resolver
from opinion.extraction.row_dates import without_stamp

_SIDE_PAGE = re.compile(
    r"[/?&_.=-](?:users?|u|uid|members?|authors?|people|space|tags?|category|categories|forumdisplay|login|share"
    r"|comments?|redirect|lastpost)(?:[/=_.-]|$)",
    re.IGNORECASE,
)
LABEL = re.compile(
    r"[\[【(（〔][^\]】)）〕]{1,10}[\]】)）〕]|(?:https?://|www\.)\S+|[\w.-]+\.(?:com|cn|org|net)\b\S*|#\S{1,12}"
)
_PAGING = re.compile(
    r"\W*(?:[上下首尾末前后]一?[页頁]|\d+|.{0,4}更多.{0,2}|more|next|prev(?:ious)?|返回.{0,4})\W*", re.IGNORECASE
)
_ID = re.compile(r"(?<![\w%-])(?:[a-z_-]*+[\d%][\w%-]*+|[a-z]++(?:-[a-z]++){2,})", re.IGNORECASE)
_CLICKABLE = etree.XPath("descendant-or-self::*[self::a or @onclick or @data-href or @data-url]")


class Candidate:
    """A link that may be a record's."""

    __slots__ = ("element", "headed", "is_control", "is_label", "pattern", "text", "url", "weight")

    def __init__(self, element: Element, url: str, text: str) -> None:
        self.element, self.url, self.text = element, url, text
        self.headed = _is_headed(element)
        self.is_control = _PAGING.fullmatch(text) is not None
        # A category, a date, or the address itself.
        self.is_label = bool(text) and (LABEL.fullmatch(text) is not None or not without_stamp(text))
        self.pattern = _pattern_of(url)
        self.weight = self._weight()

    def _weight(self) -> float:
        """How much it looks like a headline."""
        if self.is_control or self.is_label:
            return 1
        if says_nothing(self.text):
            return 6 if self.text else 2
        length = size(self.text)
        parent = self.element.getparent()
        titled = is_titled(self.element) or (parent is not None and is_titled(parent))
        weight = (min(length, 16) if length < 60 else 10) + (16 if self.headed else 10 if titled else 0)
        return weight / 3 if _SIDE_PAGE.search(self.url, 8) else weight

    def path_from(self, row: Element) -> tuple[str, ...]:
        steps = []
        node: Element | None = self.element
        while node is not row and node is not None:
            parent = node.getparent()
            steps.append(f"td{parent.index(node)}" if node.tag == "td" and parent is row else str(node.tag))
            node = parent
        return tuple(steps)


def _is_headed(link: Element) -> bool:
    node = link
    for _ in range(3):
        if (parent := node.getparent()) is None:
            break
        if parent.tag in HEADINGS:
            return True
        node = parent
    return link.tag in HEADINGS or (len(link) > 0 and any(inner.tag in HEADINGS for inner in link.iter()))


def _pattern_of(url: str) -> str:
    """The address without what numbers the page."""
    path, _, query = url.partition("//")[2].partition("?")
    host, _, path = path.partition("/")
    return f"{host}/{_ID.sub('*', path)}?{query and _ID.sub('*', query.partition('&')[0])}"


def candidates_in(root: Element, resolver: Resolver) -> list[Candidate]:
    found = []
    for element in cast("list[Element]", _CLICKABLE(root))[:MOST_LINKS]:
        url = resolver.target(element)
        if url and url != resolver.here and _may_be_record(element):
            found.append(Candidate(element, url, anchor_text(element)))
    return found


def _may_be_record(element: Element) -> bool:
    if element.tag != "a":
        return element.find(".//a[@href]") is None
    cell = element.getparent()
    row = cell.getparent() if cell is not None and cell.tag == "th" else None
    return row is None or row.find("td") is not None  # A link in a table's header sorts it.
