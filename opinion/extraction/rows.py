"""The text that belongs to one link and to none of its neighbours."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

from lxml import etree

from opinion.extraction.anchors import pieces
from opinion.extraction.stamps import date_among

Element = etree._Element
_ROW_TAGS = frozenset({"li", "tr", "article"})
_LINE_TAGS = frozenset({"br", "hr"})
_DEEPEST = 5
_LONGEST_ROW = 600


class Rows:
    """A link's row is the largest element around it that holds no rival link.

    Links that stand side by side in one parent (`<a>…</a> date<br>`, or `<dt>` and `<dd>`) have no such element,
    and share out the text between them instead.
    """

    def __init__(self, links: Sequence[tuple[Element, str]], now: datetime) -> None:
        self._now = now
        self._shares: dict[Element, dict[Element, list[str]]] = {}
        self._owners: dict[Element, str | None] = {}  # None: several links share it.
        owners = self._owners
        for anchor, url in links:
            node: Element | None = anchor
            while node is not None and node not in owners:
                owners[node] = url
                node = node.getparent()
            while node is not None and owners[node] not in (url, None):
                owners[node] = None
                node = node.getparent()

    def text_around(self, anchor: Element) -> list[str]:
        """The runs of text in the link's row, its own among them."""
        row = anchor
        for _ in range(_DEEPEST):
            parent = row.getparent()
            if parent is None or row.tag in _ROW_TAGS or parent.tag == "body":
                break
            if self._owners[parent] is None:
                return self._within_shared(row, parent, anchor)
            if len(parent) > 12:
                break
            row = parent
        return self._bounded(row, anchor)

    def _bounded(self, row: Element, anchor: Element) -> list[str]:
        runs = pieces(row)
        return runs if sum(map(len, runs)) <= _LONGEST_ROW else pieces(anchor)

    def _within_shared(self, row: Element, parent: Element, anchor: Element) -> list[str]:
        if parent not in self._shares:
            self._shares[parent] = share_out(parent, self._owners, self._now)
        return self._bounded(row, anchor) + self._shares[parent].get(row, [])


def share_out(parent: Element, owners: Mapping[Element, str | None], now: datetime) -> dict[Element, list[str]]:
    """For each child that holds a link, the text beside it that is its own: on its line, or on the side where dates go."""
    holders: list[Element] = []
    gaps: list[list[str]] = [[]]
    for item in _contents(parent, owners):
        if isinstance(item, str):
            gaps[-1].append(item)
        elif holders and owners[item] is not None and owners[item] == owners[holders[-1]]:
            gaps[-1].clear()
        else:
            holders.append(item)
            gaps.append([])
    if not any(gaps):
        return {}
    first, last = (date_among(gap, "", now) is not None for gap in (gaps[0], gaps[-1]))
    if parent.tag in _ROW_TAGS and sum(date_among(gap, "", now) is not None for gap in gaps) == 1:
        return dict.fromkeys(holders, [run for gap in gaps for run in gap if run])  # A title and its author.
    shares = {}
    for holder, before, after in zip(holders, gaps, gaps[1:], strict=False):
        own_before = before[len(before) - before[::-1].index("") :] if "" in before else []
        own_after = after[: after.index("")] if "" in after else []
        if holder is holders[0] and "" not in before and "" in after:
            own_before = before
        if holder is holders[-1] and "" not in after and "" in before:
            own_after = after
        line = own_before + own_after
        if first != last and date_among(line, "", now) is None:
            line = before if first else own_before + after
        if sum(map(len, line)) <= _LONGEST_ROW:
            shares[holder] = [run for run in line if run]
    return shares


def _contents(parent: Element, owners: Mapping[Element, str | None]) -> Iterator[Element | str]:
    """Children that hold links, and the text between them. An empty string is a line break."""
    if text := " ".join((parent.text or "").split()):
        yield text
    for child in parent:
        if child in owners:
            yield child
        elif child.tag in _LINE_TAGS:
            yield ""
        elif child.tag in ("span", "font", "em", "i", "b", "strong", "small", "time", "td", "dd", "dt", "p"):
            yield from pieces(child)
        elif child.tag == "div" and len(child) == 0:
            yield from pieces(child)
        if text := " ".join((child.tail or "").split()):
            yield text
