"""Pagers that count: rows of numbers, drop-down menus, and "page 3 of 8"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from opinion.extraction.anchors import pieces
from opinion.extraction.markup import Element, bare_text, has_siblings
from opinion.extraction.pagers.controls import box_of
from opinion.extraction.resolving import Resolver
from opinion.urls import canonical, host_of

_NUMBER = re.compile(r"[0-9]{1,5}")
_CURRENT = re.compile(r"cur|active|select|this|(?<![a-z])(?:on|now|hover)(?![a-z])", re.IGNORECASE)
_DAY_IN_URL = re.compile(r"(?:19|20)\d\d[-/_]?[01]\d[-/_]?[0-3]\d|[?&](?:day|date)=|/(?:19|20)\d\d/[01]?\d/[0-3]?\d")
_POSITION = re.compile(
    r"(?:第|[页頁]次[:：]?|当前[:：]?|page)\s*(\d+)\s*[页頁]?\s*(?:/|of|[,，]?\s*共)\s*共?\s*(\d+)(?!\s*[条條篇\d])"
    r"|(?<![\d/])(\d+)\s*/\s*(\d+)(?![\d/])",
    re.IGNORECASE,
)
_WORD = re.compile(r"[a-z]+")
_PAGING_WORDS = {"index", "list", "default", "page", "p", "html", "htm", "shtml", "php", "aspx", "asp", "jsp"}
_TOTAL = re.compile(r"共\s*(\d+)\s*[页頁]")
_NUMBER_IN_URL = re.compile(
    r"(?:[?&](?:page|pageno|pagenum|pageindex|currentpage)=|/page/)([0-9]{1,6})(?:$|[&/])", re.IGNORECASE
)


@dataclass(frozen=True)
class Numbers:
    element: Element
    earlier: list[str]  # The addresses of this page and those before it.
    following: str | None


def numbered_pager(anchors: list[Element], resolver: Resolver) -> Numbers | None:
    """The likeliest pager among the links that show only a number."""
    groups: dict[Element, list[Element]] = {}
    for anchor in anchors:
        groups.setdefault(box_of(anchor), []).append(anchor)
    pagers = [pager for box, group in groups.items() if (pager := _read_numbers(box, group, resolver))]
    return pagers[-1] if pagers else None


def _read_numbers(box: Element, anchors: list[Element], resolver: Resolver) -> Numbers | None:
    numbered = [(int(found[0]), anchor) for anchor in anchors if (found := _NUMBER.search(bare_text(anchor)))]
    shown = [number for number, _ in numbered]
    links = {number: url for number, anchor in numbered if (url := resolver.target(anchor))}
    if not shown or any(a >= b for a, b in pairwise(shown)) or 1900 < shown[0] < 2100:
        return None
    runs = [run.strip("[]()【】 |第页") for run in pieces(box)]
    in_anchors = set(shown)
    unlinked = [int(run) for run in runs if _NUMBER.fullmatch(run) and int(run) not in in_anchors]
    if (
        len(shown) > 1
        and all(b - a > 2 for a, b in pairwise(shown))
        and not {shown[0] - 1, shown[-1] + 1} & {*unlinked}
    ):
        return None
    here = resolver.here
    if links and not _one_series(here, list(links.values()), marked=bool(unlinked)):
        return None
    if not links and len(shown) < 3:
        return None
    current = _current_number(numbered, links, unlinked, here)
    if len(shown) == 1 and abs(shown[0] - current) != 1:
        return None
    return Numbers(box, [url for number, url in links.items() if number <= current], links.get(current + 1))


def _one_series(here: str, urls: list[str], marked: bool) -> bool:
    """Whether these are pages of the list at `here`: not days of a calendar, slides, or pages of some thread."""
    if len({*urls}) < len(urls) - 1 or len({found[0] for url in urls if (found := _DAY_IN_URL.search(url))}) > 1:
        return False
    last = urls[-1]
    if host_of(last).removeprefix("www.") != host_of(here).removeprefix("www."):
        return False
    if _DAY_IN_URL.search(last) and not _DAY_IN_URL.search(here) and "?" not in last:
        return False
    words, other = (
        set(_WORD.findall(canonical(url).partition("/")[2].partition("?")[0].lower())) for url in (here, last)
    )
    folder = here.partition("?")[0].rpartition("/")[0] + "/"
    return other - words <= _PAGING_WORDS or (marked and folder.count("/") > 3 and last.startswith(folder))


def _current_number(numbered: list[tuple[int, Element]], links: dict[int, str], unlinked: list[int], here: str) -> int:
    shown = [number for number, _ in numbered]
    for number, anchor in numbered:
        holder = anchor.getparent()
        nodes = (anchor, holder) if holder is not None and not has_siblings(anchor) else (anchor,)
        if any(node.get("aria-current") or _CURRENT.search(node.get("class") or "") for node in nodes):
            return number
    neighbours = {number + step for number in shown for step in (-1, 1)}
    beside = [number for number in unlinked if number in neighbours]
    own = [number for number, url in links.items() if canonical(url) == canonical(here)]
    dead = [number for number in shown if number not in links] if links else []
    gaps = [a + 1 for a, b in pairwise(shown) if b - a == 2]
    if evidence := own or beside or dead or gaps:
        return evidence[0]
    # Nothing marks it. The first page of a list is the one whose address does not count.
    counted = bool(links) and _skeleton(here) == _skeleton(links[max(links)])
    if shown[0] == 2 and not (counted and _digits(here) > _digits(links[max(links)])):
        return 1
    return 1 if shown[0] == 1 and len(shown) > 1 and not counted else shown[-1] + 1


def _skeleton(url: str) -> str:
    return re.sub(r"\d+", "0", canonical(url))


def _digits(url: str) -> list[tuple[int, str]]:
    return [(len(run), run) for run in re.findall(r"\d+", canonical(url))]


def number_in(url: str) -> int | None:
    found = _NUMBER_IN_URL.search(url)
    return int(found[1]) if found else None


def runs_past_the_end(box: Element, number: int | None) -> bool:
    """Whether the pager's own count says that there is no next page, or none with this number."""
    text = " ".join(pieces(box))
    if len(text) > 200:
        return False
    position, total = _POSITION.search(text), _TOTAL.search(text)
    if position and (position[1] or position[3]) == (position[2] or position[4]):
        return True
    return bool(total and (total[1] == "1" or (number or 0) > int(total[1])))


def drop_down_next(root: Element, resolver: Resolver) -> Iterator[tuple[Element, str | None]]:
    """The option after the chosen one, in a menu of page numbers whose values are addresses."""
    for menu in root.iter("select"):
        options = list(menu.iter("option"))
        if [(option.text or "").strip("第页頁 \n") for option in options[:2]] == ["1", "2"]:
            urls = [
                resolver.resolve(value) if re.search("[.?/]", value := option.get("value", "")) else None
                for option in options
            ]
            chosen = (
                n for n, option in enumerate(options) if option.get("selected") is not None or urls[n] == resolver.here
            )
            yield menu, next(iter(urls[next(chosen, 0) + 1 :]), None)
