"""The text that belongs to one link and to none of its neighbours."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from itertools import islice

from opinion.extraction.anchors import pieces
from opinion.extraction.markup import Element, bare_text, has_siblings
from opinion.extraction.row_dates import date_among, may_hold_date

_ROW_TAGS = frozenset({"li", "tr", "article"})
_LINE_TAGS = frozenset({"br", "hr"})
_TEXT_TAGS = frozenset({"span", "font", "em", "i", "b", "strong", "small", "time", "td", "dd", "dt", "p", "div", "tr"})
_DEEPEST = 5
_MOST_PARTS = 30
_LIST_TAGS = frozenset({"body", "ul", "ol"})
_LONGEST_ROW = 600


class Rows:
    """A link's row is the largest element around it that holds no rival link.

    Links that stand side by side in one parent (`<a>…</a> date<br>`, or `<dt>` and `<dd>`) have no such element,
    and share out the text between them instead.
    """

    def __init__(self, urls: Mapping[Element, str], now: datetime) -> None:
        self._urls = urls  # Of the rivals: every link that may be a record's.
        self._now = now
        self._shared: dict[Element, bool] = {}
        self._dated: dict[Element, bool] = {}
        self._shares: dict[Element, dict[Element, list[str]]] = {}

    def may_be_dated(self, anchor: Element) -> bool:
        """Most rows show no date, and that is far cheaper to find out than where a row ends."""
        node = anchor
        for _ in range(_DEEPEST):
            parent = node.getparent()
            if parent is None or parent.tag in _LIST_TAGS:
                break
            known = self._dated.get(parent)
            if known is not None:  # Another link came by here, so the row ends below it.
                return known
            if has_siblings(node) or node.tail or parent.text or len(anchor):
                text = bare_text(parent)
                known = self._dated[parent] = may_hold_date(text)
                if known or len(text) > _LONGEST_ROW:
                    return known
            if parent.tag in _ROW_TAGS:
                break
            node = parent
        return False

    def text_around(self, anchor: Element, loose_text: bool = True) -> list[str]:
        """The runs of text in the link's row, its own among them."""
        row, shared = self._row_of(anchor)
        runs = pieces(row)
        if sum(map(len, runs)) > _LONGEST_ROW:
            return pieces(anchor)
        if shared is None or not loose_text or (row.tag == "div" and len(row) > 1):
            return runs
        if shared not in self._shares:
            owners = {
                child: urls.pop() if len(urls) == 1 else None for child in shared if (urls := self._rivals(child))
            }
            self._shares[shared] = share_out(shared, owners, self._now)
        return runs + self._shares[shared].get(row, [])

    def _row_of(self, anchor: Element) -> tuple[Element, Element | None]:
        """The row, and its parent if the text beside the row may belong to it too."""
        row = anchor
        for _ in range(_DEEPEST):
            parent = row.getparent()
            if parent is None or row.tag in _ROW_TAGS:
                break
            if (shared := self._shared.get(parent)) is None:
                shared = self._shared[parent] = has_siblings(row) and len(self._rivals(parent)) > 1
            if shared and not _is_headed_by(parent, anchor):
                return row, parent
            if parent.tag in _LIST_TAGS or (has_siblings(row) and (_is_large(parent) or parent.find("h1") is not None)):
                break
            row = parent
        return row, None

    def _rivals(self, element: Element) -> set[str]:
        """Up to two of the addresses linked within."""
        urls = set()
        for anchor in element.iter("a"):
            if url := self._urls.get(anchor):
                urls.add(url)
                if len(urls) > 1:
                    break
        return urls


def _is_headed_by(element: Element, anchor: Element) -> bool:
    """Whether the element is one card or forum row under this link, so that its other links are authors and tags."""
    heads = list(islice(element.iter("h1", "h2", "h3", "h4", "h5", "th"), 2))
    if len(heads) != 1 or heads[0] not in anchor.iterancestors():
        return False
    return element.tag in ("article", "li", "tr") and element.find(".//li") is None


def _is_large(element: Element) -> bool:
    return next(islice(element.iter(), _MOST_PARTS, None), None) is not None


def share_out(parent: Element, owners: Mapping[Element, str | None], now: datetime) -> dict[Element, list[str]]:
    """For each child that holds a link, the text beside it that is its own: on its line, or on the dates' side."""
    holders: list[Element] = []
    gaps: list[list[str]] = [[]]
    within: dict[Element, list[str]] = {}
    for item in _contents(parent, owners):
        if isinstance(item, str):
            gaps[-1].append(item)
        elif holders and owners[item] is not None and owners[item] == owners[holders[-1]]:
            within.setdefault(holders[-1], []).extend(gaps[-1])  # Between two links to one page.
            gaps[-1] = []
        else:
            holders.append(item)
            gaps.append([])
    if not any(gaps):
        return within
    first, last = (date_among(gap, "", now) is not None for gap in (gaps[0], gaps[-1]))
    if parent.tag in _ROW_TAGS and sum(date_among(gap, "", now) is not None for gap in gaps) == 1:
        return {holder: [run for gap in gaps for run in gap if run] for holder in holders}  # A title and its author.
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
            shares[holder] = [run for run in (*within.get(holder, []), *line) if run]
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
        elif child.tag in _TEXT_TAGS and not _is_large(child):
            yield from pieces(child)
        if text := " ".join((child.tail or "").split()):
            yield text
