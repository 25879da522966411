"""Which of a page's blocks is its list, and which others continue it."""

import math
import re
from collections.abc import Callable
from functools import cached_property
from statistics import fmean

from lxml import etree

from opinion.extraction.anchors import pieces
from opinion.extraction.blocks import ALIKE, Block, similarity

Element = etree._Element

_ASIDE_NAME = re.compile(
    r"side|rank|paihang|relat|recomm|tuijian|friend|foot|widget|popular|trending|banner|slide|swiper|carousel|crumb"
    r"|menu|(?<![a-z])(?:\w{0,4}nav\w{0,6}|hot\w{0,5}|ads?|header|top10|phb|focus|links?)(?![a-z])",
    re.IGNORECASE,
)
_ASIDE_HEADING = re.compile(
    r"排行|热门|熱門|热点|熱點|热榜|热文|热搜|热帖|推荐|推薦|相关|相關|猜你|友情|精选|点击榜|还在搜|都在[看搜]|广告|推广|常用|快速"
    r"|most (?:read|popular|viewed)|popular|trending|related|recommended|sponsored|recent|archives|categories",
    re.IGNORECASE,
)
_PINNED = re.compile(
    r"置顶|置頂|头条|stick|pinned|zhiding|(?<![a-z])(?:top|first|lead|featured)(?![a-z])", re.IGNORECASE
)
_PLACE = re.compile(r"(?:当前|當前|您的|现在的?|所在的?)位置")
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_VARYING = re.compile(r"\d+|\b(?:odd|even|first|last|clearfix|cf)\b")


class Layout:
    """Where blocks stand in their page."""

    def __init__(self, root: Element, blocks: list[Block], pager: Element | None) -> None:
        self._root = root
        self._blocks = blocks
        self._pager = pager
        self._title = root.findtext(".//title") or ""
        self._headings: dict[Element, str] = {}
        self._asides: dict[Element, float] = {}

    def ranked(self, relevance: Callable[[str], float] | None) -> list[tuple[float, Block]]:
        """Whole lists, the likeliest first."""
        scored = sorted(((self._score(block, relevance), block) for block in self._blocks), key=lambda pair: -pair[0])
        lists, taken = [], set()
        for _, block in scored[:12]:
            if block not in taken:
                parts = [other for other in self._blocks if other is block or self._continues(block, other)]
                taken.update(parts)
                whole = Block(block.parent, [entry for part in parts for entry in part.entries])
                lists.append((self._score(whole, relevance), whole))
        return sorted(lists, key=lambda pair: -pair[0])

    def _score(self, block: Block, relevance: Callable[[str], float] | None) -> float:
        entries = block.entries
        sample = entries[:30]
        score = 0.85 * math.log(len(sample)) + 1.5 * math.log(max(block.headline_size, 1))
        score += 1.7 * block.dated + 0.9 * fmean(bool(entry.summary) for entry in sample)
        score += 0.5 * fmean(entry.link.headed for entry in sample)
        score += 0.5 * fmean("*" in entry.link.pattern for entry in sample)
        score -= 1.5 * fmean(
            entry.link.pattern.endswith("/?") and entry.link.pattern.count("/") == 1 for entry in sample
        )
        score -= 2.5 * fmean(entry.holds_a_list for entry in sample)
        score -= self._aside(block.parent)
        if self._paged in block.parent.iterancestors() or self._paged is block.parent:
            score += 2.0
        elif len(entries) == 1:
            score -= 0.5
        heading = self._heading(block.parent)
        if _PLACE.search(heading) or any(len(part) > 1 and part in self._title for part in heading.split("\n")[-2:]):
            score += 0.6
        if relevance:
            score += 1.5 * fmean(relevance(entry.title) for entry in sample)
        return score

    @cached_property
    def _paged(self) -> Element | None:
        """The smallest element that holds both the pager and a plausible list."""
        if self._pager is None:
            return None
        around = [self._pager, *self._pager.iterancestors()]
        holders = {
            holder
            for block in self._blocks
            if (block.headline_size >= 7 or block.dated > 0.5)
            and (len(block.entries) > 2 or block.dated > 0.5 or block.entries[0].element.tag in ("li", "tr"))
            and not _ASIDE_HEADING.search(self._heading(block.parent))
            for holder in (block.parent, *block.parent.iterancestors())
        }
        return next((holder for holder in around if holder in holders), None)

    def _aside(self, element: Element | None) -> float:
        """How strongly the markup around a block says that it is a menu, a ranking or the like."""
        if element is None or element.tag in ("body", "html") or element is self._paged:
            return 0.0
        if element not in self._asides:
            own = 0.0
            if element.tag in ("nav", "aside", "footer", "header", "marquee") or _ASIDE_NAME.search(_names(element)):
                own += 1.5
            if _HIDDEN.search(element.get("style") or ""):
                own += 1.0
            heading = _ASIDE_HEADING.search(self._heading(element, levels=1))
            if heading and heading[0] not in self._title:
                own += 1.8
            self._asides[element] = min(own + self._aside(element.getparent()), 3.3)
        return self._asides[element]

    def _heading(self, element: Element, levels: int = 3) -> str:
        """The short text that stands just before a block."""
        if element not in self._headings:
            first = element[0] if len(element) > 1 and element[0].tag != element[1].tag else None
            before = (first, element.getprevious())
            texts = ["\n".join(pieces(node)) for node in before if node is not None and _is_small(node)]
            self._headings[element] = next((text for text in texts if 0 < len(text) <= 40), "")
        parent = element.getparent()
        if self._headings[element] or levels == 1 or parent is None or element.getprevious() is not None:
            return self._headings[element]
        return self._heading(parent, levels - 1)

    def _continues(self, main: Block, other: Block) -> bool:
        """Whether `other` is the same list: its pinned rows, or its next few rows after a rule or an advertisement."""
        routes = _routes(main.parent, other.parent)
        if routes is None or other.headline_size < main.headline_size * 0.4:
            return False
        up, down = routes
        rows = {entry.element for entry in main.entries}
        if not up and _PINNED.search(" ".join(map(_names, down))) and other.pattern == main.pattern:
            return True
        if any(node in rows for node in down) or any(
            entry.element in up or entry.element in rows for entry in other.entries
        ):
            return False
        if any(entry.holds_a_list for entry in other.entries) or abs(main.dated - other.dated) > 0.6:
            return False
        same_pages = main.pattern in {entry.link.pattern for entry in other.entries}
        if len(up) <= 2 and len(down) <= 2 and (same_pages or other.dated > 0.5):
            marks = " ".join([*map(_names, down), self._heading(other.parent), *other.entries[0].runs[:2]])
            if _PINNED.search(f"{marks} {_names(other.entries[0].element)}") and len(other.entries) <= 8:
                return not _ASIDE_HEADING.search(marks) and not _ASIDE_NAME.search(" ".join(map(_names, down)))
        if not up and not down:
            return same_pages and (other.dated > 0.5 or other.headline_size >= main.headline_size * 0.6)
        if self._aside(other.parent) > self._aside(main.parent) or similarity(main.shape, other.shape) < ALIKE:
            return False
        if [node.tag for node in up] != [node.tag for node in down]:
            return len(up) + len(down) == 1 and same_pages
        if self._paged is not None and (self._paged in up) != (self._paged in down):
            return False
        if len(up) == 1 and up[0].tag in ("tbody", "tr", "ul") and (same_pages or other.dated > 0.5):
            return (
                up[0].tag != "ul"
                or self._heading(other.parent) in ("", self._heading(main.parent))
                or _style(up[0]) == _style(down[0])
            )
        return list(map(_style, up)) == list(map(_style, down)) and (same_pages or other.dated > 0.5 or len(up) == 1)


def _routes(one: Element, other: Element) -> tuple[list[Element], list[Element]] | None:
    """The elements between each of the two and their common ancestor, if that is near."""
    up = [one, *one.iterancestors()][:7]
    down: list[Element] = []
    node: Element | None = other
    while node is not None and len(down) < 7:
        if node in up:
            return up[: up.index(node)], down
        down.append(node)
        node = node.getparent()
    return None


def _names(element: Element) -> str:
    return f"{element.get('class') or ''} {element.get('id') or ''}"


def _style(element: Element) -> tuple[list[str], str | None]:
    return _VARYING.sub("", element.get("class") or "").split(), element.get("width")


def _is_small(element: Element) -> bool:
    return sum(1 for _ in zip(element.iter(), range(14), strict=False)) < 14
