"""One row of a list: which of its links is the record's, and what the row says about it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import cast

from lxml import etree

from opinion.extraction.anchors import CUT, anchor_text, is_titled, pieces, says_nothing
from opinion.extraction.markup import HEADINGS, MOST_LINKS, Element, size
from opinion.extraction.resolving import Resolver
from opinion.extraction.stamps import date_among, without_stamp
from opinion.model import Record

_SIDE_PAGE = re.compile(
    r"[/?&_.=-](?:users?|u|uid|members?|authors?|people|space|tags?|category|categories|forumdisplay|login|share"
    r"|comments?|redirect|lastpost)(?:[/=_.-]|$)",
    re.IGNORECASE,
)
_LABEL = re.compile(
    r"[\[【(（〔][^\]】)）〕]{1,10}[\]】)）〕]|(?:https?://|www\.)\S+|[\w.-]+\.(?:com|cn|org|net)\b\S*|#\S{1,12}"
)
_PAGING = re.compile(
    r"\W*(?:[上下首尾末前后]一?[页頁]|\d+|.{0,4}更多.{0,2}|more|next|prev(?:ious)?|返回.{0,4})\W*", re.IGNORECASE
)
_ID = re.compile(r"(?<![\w%-])(?:[a-z_-]*+[\d%][\w%-]*+|[a-z]++(?:-[a-z]++){2,})", re.IGNORECASE)
_CLICKABLE = etree.XPath("descendant-or-self::*[self::a or @onclick or @data-href or @data-url]")
_LONGEST_SUMMARY = 300


class Candidate:
    """A link that may be a record's."""

    __slots__ = ("element", "headed", "is_control", "is_label", "pattern", "text", "url", "weight")

    def __init__(self, element: Element, url: str, text: str) -> None:
        self.element, self.url, self.text = element, url, text
        self.headed = _is_headed(element)
        self.is_control = _PAGING.fullmatch(text) is not None
        # A category, a date, or the address itself.
        self.is_label = bool(text) and (_LABEL.fullmatch(text) is not None or not without_stamp(text))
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


@dataclass(eq=False)
class Entry:
    element: Element
    links: list[Candidate]
    link: Candidate
    now: datetime
    beside: Sequence[str] = ()  # Text that belongs to the row but stands outside its element.

    def add_text(self, beside: Sequence[str]) -> None:
        if beside:
            self.beside = beside
            for stale in ("title", "published", "summary"):
                vars(self).pop(stale, None)

    @cached_property
    def runs(self) -> list[str]:
        return pieces(self.element)

    @cached_property
    def title(self) -> str:
        text = self.link.text
        if text.endswith(CUT) or says_nothing(text):
            texts = [link.text for link in self.links if link.url == self.link.url and not says_nothing(link.text)]
            headings = [" ".join(pieces(node)) for node in self.element.iterdescendants("*") if is_titled(node)]
            linked = {link.text for link in self.links}
            plain = [
                run
                for run in (*self.runs, *self.beside)
                if without_stamp(run) and not says_nothing(run) and run not in linked
            ]
            options = [*texts, *headings, *(run for run in plain if size(run) > 5), *plain]
            stem = text.rstrip(".…。 ") if text.endswith(CUT) else ""
            return next((option for option in options if option not in ("", text) and option.startswith(stem)), text)
        return text

    @property
    def other_text(self) -> list[str]:
        title = self.title
        return [run for run in (*self.runs, *self.beside) if run != title]

    @cached_property
    def published(self) -> datetime | None:
        return date_among(self.other_text, self.link.url, self.now)

    @cached_property
    def summary(self) -> str:
        stem = self.title[:8]
        texts = [
            run
            for run in self.other_text
            if size(run) >= 15 and not (run.startswith(stem) and run.endswith(CUT) and len(run) < len(self.title) + 4)
        ]
        return max((run for run in texts if not _LABEL.fullmatch(run)), key=len, default="")[:_LONGEST_SUMMARY]

    @cached_property
    def holds_a_list(self) -> bool:
        """A column or a box is like its siblings too, but its best link is its caption, or one of several equals."""
        if len(self.links) < 2:
            return False
        link = self.link
        if size(link.text) < 7:
            headlines = {other.url: other for other in self.links if size(other.text) >= 8 and not other.is_label}
            if any(
                count >= 3 for count in Counter(other.path_from(self.element) for other in headlines.values()).values()
            ):
                return True
        path = link.path_from(self.element)
        return any(
            other.url != link.url
            and other.pattern == link.pattern
            and other.weight >= link.weight * 0.5
            and other.path_from(self.element)[:-1] == path[:-1]
            and other.element.get("class") == link.element.get("class")
            for other in self.links
        )

    def record(self) -> Record:
        return Record(self.link.url, self.title, self.published, self.summary)


def read_entries(rows: Sequence[tuple[Element, list[Candidate]]], now: datetime) -> list[Entry]:
    """One link a row. The rows vote: a short headline still wins if it stands where the others have theirs."""
    repeats = Counter(url for _, links in rows for url in {link.url for link in links})
    votes: defaultdict[object, float] = defaultdict(float)
    ballots = []
    for row, links in rows:
        urls = [link.url for link in links]
        twice = {url for url, count in Counter(urls).items() if count > 1} if len(urls) > 1 else ()
        ballot = [
            (link, link.weight * (1.5 if link.url in twice else 1) / repeats[link.url], link.path_from(row))
            for link in links
        ]
        best: dict[object, float] = {}
        for link, weight, path in ballot:
            for place in (path, link.pattern):
                best[place] = max(best.get(place, 0), weight)
        for column, weight in best.items():
            votes[column] += weight / len(rows)
        ballots.append(ballot)
    return [
        Entry(row, links, max(ballot, key=lambda vote: vote[1] / 3 + votes[vote[2]] + votes[vote[0].pattern])[0], now)
        for (row, links), ballot in zip(rows, ballots, strict=True)
    ]
