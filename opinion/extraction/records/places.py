"""What the markup around a block says of it: main column, or menu, ranking and the like."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from opinion.extraction.anchors import pieces
from opinion.extraction.markup import Element, is_hidden, names_of
from opinion.extraction.records.blocks import Block

ASIDE_HEADING = re.compile(
    r"排行|热门|熱門|热点|熱點|热榜|热文|热搜|热帖|推荐|推薦|相关|相關|猜你|友情|精选|点击榜|还在搜|都在[看搜]|广告|推广|常用|快速"
    r"|most (?:read|popular|viewed)|popular|trending|related|recommended|sponsored|recent|archives|categories",
    re.IGNORECASE,
)
_ASIDE_NAME = re.compile(
    r"side|rank|paihang|relat|recomm|tuijian|friend|foot|widget|popular|trending|banner|slide|swiper|carousel|crumb"
    r"|menu|(?<![a-z])(?:\w{0,4}nav\w{0,6}|hot\w{0,5}|ads?|header|top10|phb|focus|links?)(?![a-z])",
    re.IGNORECASE,
)
_WRAPPER_NAME = re.compile(r"(?:has|with|no|without)[-_]\w+|\b\w*inside\w*|(?<!\S)\S*[-_]wrap\b", re.IGNORECASE)
_LOADING = re.compile(r".{0,6}(?:正在加载|加载中|載入中|loading).{0,10}", re.IGNORECASE)
_TRAIL = re.compile(r"(?:当前|當前|您的|现在的?|所在的?)位置|^you are here", re.IGNORECASE)
_COUNT = re.compile(r"共\s*\d+\s*[条條页頁篇]|第\s*\d+\s*/\s*\d+\s*[页頁]|\d[\d,]* results")
_EMPTY = re.compile(
    r"(?:.{0,6}(?:暂无|暫無|暂时没有|没有找到|未找到)\w{0,6}(?:数据|信息|内容|记录|结果|文章|資料)"
    r"|no (?:results|records|posts)(?: found)?)\W*",
    re.IGNORECASE,
)
_MOST_AGAINST = 3.5


def is_list_like(block: Block) -> bool:
    """Headlines or dated rows, as no menu has."""
    return block.headline_size >= 7 or block.dated > 0.5 or block.described > 0.5


def is_out_of_sight(block: Block) -> bool:
    return _any_hidden(block.ancestors)


def _any_hidden(elements: Iterable[Element]) -> bool:
    """What stands beside a note that it is loading is about to be shown."""
    hidden = filter(is_hidden, elements)
    return any(not any(map(_is_loading_note, (node.getprevious(), node.getnext()))) for node in hidden)


def _is_loading_note(element: Element | None) -> bool:
    return element is not None and len(element) < 3 and _LOADING.fullmatch(" ".join(pieces(element))) is not None


class Places:
    def __init__(self, root: Element, blocks: list[Block], pager: Element | None) -> None:
        self._title = root.findtext(".//title") or ""
        self._headings: dict[Element, str] = {}
        self._against: dict[Element, float] = {}
        self._positions: dict[Element, int] = {}
        self._holders = {
            holder
            for block in blocks
            if is_list_like(block)
            and (len(block.entries) > 2 or block.dated > 0.5 or block.entries[0].element.tag in ("li", "tr"))
            and not ASIDE_HEADING.search(self.heading(block.parent))
            for holder in block.ancestors
        }
        signs = list(self._signs(root))
        vacant = {
            holder for sign, notice in signs if sign == "empty" for holder in notice.iterancestors()
        } - self._holders
        self._holders |= vacant
        if pager is None:
            pager = next((element for sign, element in signs if sign == "count"), None)
        self.paged = self._region(pager)
        self._signed = {(sign, self._region(element)) for sign, element in signs if sign in ("main", "name", "trail")}
        self._vacant = not vacant.isdisjoint({self.paged, *(region for _, region in self._signed)})

    def _signs(self, root: Element) -> Iterator[tuple[str, Element]]:
        """What stands over or under the main list: a trail of crumbs, the page's own name, a count of records."""
        name = re.split("[-_|–—·]", self._title, maxsplit=1)[0].strip()
        for element in root.iter("main", "h1", "h2", "h3", "div", "p", "span", "td", "li", "b", "strong"):
            text = (element.text or "").strip()
            if element.tag == "main":
                yield "main", element
            elif text and len(text) < 40:
                if text == name or _TRAIL.search(text):
                    yield "name" if text == name else "trail", element
                elif _COUNT.search(text):
                    yield "count", element
                elif _EMPTY.fullmatch(text) and not _any_hidden((element, *element.iterancestors())):
                    yield "empty", element

    def _region(self, sign: Element | None) -> Element | None:
        """The smallest element that holds both the sign and a plausible list."""
        around = () if sign is None else (sign, *sign.iterancestors())
        return next((holder for holder in around if holder in self._holders), None)

    def comes_before(self, one: Element, sibling: Element) -> bool:
        if one not in self._positions:
            self._positions |= {node: place for place, node in enumerate(next(one.iterancestors()))}
        return self._positions[one] < self._positions[sibling]

    def says_empty(self, block: Block) -> bool:
        """Where the list belongs, the page says that there is none; only a script may still fill it."""
        return self._vacant and not any(element.get("class") == "embedded" for element in block.ancestors)

    def standing(self, block: Block) -> float:
        """The evidence of a block's place, for it if positive."""
        around = set(block.ancestors)
        signs = {sign for sign, region in self._signed if region in around}
        merit = 2.2 * (self.paged in around) + min(1.1 * len(signs), 1.6)
        return merit - 2.2 * is_out_of_sight(block) - self.against(block.parent)

    def against(self, element: Element | None) -> float:
        """How strongly names and headings say that this is no main column."""
        if element is None or element.tag in ("body", "html", "main") or element is self.paged:
            return 0.0
        if element not in self._against:
            own = 0.0
            if element.tag in ("nav", "aside", "footer", "header", "marquee"):
                own = 2.2
            elif _ASIDE_NAME.search(_WRAPPER_NAME.sub("", names_of(element))):
                own = 1.6
            heading = ASIDE_HEADING.search(self.heading(element, levels=1))
            if heading and heading[0] not in self._title:
                own += 2.0
            self._against[element] = min(own + self.against(element.getparent()), _MOST_AGAINST)
        return self._against[element]

    def heading(self, element: Element, levels: int = 3) -> str:
        """The short text that stands just before a block."""
        previous, parent = element.getprevious(), element.getparent()
        if element not in self._headings:
            first = element[0] if len(element) > 1 and element[0].tag != element[1].tag else None
            texts = (" ".join(pieces(node)) for node in (first, previous) if node is not None and _is_caption(node))
            self._headings[element] = next((text for text in texts if 0 < len(text) <= 30), "")
        if self._headings[element] or levels == 1 or parent is None or previous is not None:
            return self._headings[element]
        return self.heading(parent, levels - 1)


def _is_caption(element: Element) -> bool:
    """Small, and not itself a headline or a menu."""
    nodes = list(islice(element.iter(), 14))
    anchors = [node for node in nodes if node.tag == "a"]
    return len(nodes) < 14 and len(anchors) <= 3 and all(len(" ".join(pieces(anchor))) <= 8 for anchor in anchors)
