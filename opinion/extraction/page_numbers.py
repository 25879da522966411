"""Pagers that count: rows of numbers, "page 3 of 8", and scripts that write either."""

import re
from dataclasses import dataclass
from itertools import pairwise

from lxml import etree

from opinion.extraction.anchors import pieces
from opinion.extraction.resolving import Resolver
from opinion.urls import canonical, host_of

Element = etree._Element

_NUMBER = re.compile(r"[0-9]{1,5}")
_CURRENT = re.compile(r"cur|active|select|this|(?<![a-z])(?:on|now|hover)(?![a-z])", re.IGNORECASE)
_DAY_IN_URL = re.compile(r"(?:19|20)\d\d[-/_]?[01]\d[-/_]?[0-3]\d|[?&](?:day|date)=|/(?:19|20)\d\d/[01]?\d/[0-3]?\d")
_POSITION = re.compile(
    r"(?:第|[页頁]次[:：]?|当前[:：]?|page)\s*(\d+)\s*[页頁]?\s*(?:/|of|[,，]?\s*共)\s*共?\s*(\d+)(?!\s*[条條篇\d])"
    r"|(?<![\d/])(\d+)\s*/\s*(\d+)(?![\d/])",
    re.IGNORECASE,
)
_QUOTED = r"""\s*['"]([\w./-]*)['"]\s*"""
_COUNT = r"""\s*['"]?(\d{1,6})['"]?\s*"""
_FROM_ZERO = re.compile(rf"createPage\w*\({_COUNT},{_COUNT},{_QUOTED},{_QUOTED}[,)]", re.IGNORECASE)
_FROM_ONE = re.compile(rf"createPage\w*\({_QUOTED},{_COUNT},{_COUNT},{_QUOTED},{_QUOTED}[,)]", re.IGNORECASE)
_VARIABLES = [re.compile(rf"var\s+{name}\s*={_COUNT}") for name in ("countPage", "currentPage")]
_FILE_NAME = re.compile(
    r"""["'\\]?(\w+?)["'\\\s+]*_["'\\\s+]*\+\s*\(?\s*(?:nextPage|currentPage\s*\+\s*1)\W+(s?html?)"""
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
        box = anchor.getparent()
        while box is not None and len(box) == 1 and box.tag in ("li", "span", "td", "b", "font", "strong"):
            box = box.getparent()
        if box is not None:
            groups.setdefault(box, []).append(anchor)
    pagers = [pager for box, group in groups.items() if (pager := _read_numbers(box, group, resolver))]
    return pagers[-1] if pagers else None


def _read_numbers(box: Element, anchors: list[Element], resolver: Resolver) -> Numbers | None:
    numbered = [(int(found[0]), anchor) for anchor in anchors if (found := _NUMBER.search("".join(anchor.itertext())))]
    shown = [number for number, _ in numbered]
    links = {number: url for number, anchor in numbered if (url := resolver.target(anchor))}
    if not shown or any(a >= b for a, b in pairwise(shown)) or 1900 < shown[0] < 2100:
        return None
    runs = [run.strip("[]()【】 |第页") for run in pieces(box)]
    unlinked = [int(run) for run in runs if _NUMBER.fullmatch(run) and int(run) not in shown]
    if (
        len(shown) > 1
        and all(b - a > 2 for a, b in pairwise(shown))
        and not {shown[0] - 1, shown[-1] + 1} & {*unlinked}
    ):
        return None
    here = resolver.here
    if links and not _one_series(here, list(links.values())):
        return None
    if not links and len(shown) < 3:
        return None
    current = _current_number(numbered, links, unlinked, here)
    if len(shown) == 1 and abs(shown[0] - current) != 1:
        return None
    return Numbers(box, [url for number, url in links.items() if number <= current], links.get(current + 1))


def _one_series(here: str, urls: list[str]) -> bool:
    """Whether these are pages of the list at `here`: not days of a calendar, slides, or pages of some thread."""
    if len({*urls}) < len(urls) - 1 or len({found[0] for url in urls if (found := _DAY_IN_URL.search(url))}) > 1:
        return False
    last = urls[-1]
    if host_of(last).removeprefix("www.") != host_of(here).removeprefix("www."):
        return False
    if _DAY_IN_URL.search(last) and not _DAY_IN_URL.search(here) and "?" not in last:
        return False
    words, other = (
        {*re.findall(r"[a-z]+", canonical(url).partition("/")[2].partition("?")[0].lower())} for url in (here, last)
    )
    return len(other - words - {"index", "list", "page", "p", "html", "htm", "shtml", "php", "aspx", "asp", "jsp"}) == 0


def _current_number(numbered: list[tuple[int, Element]], links: dict[int, str], unlinked: list[int], here: str) -> int:
    shown = [number for number, _ in numbered]
    for number, anchor in numbered:
        holder = anchor.getparent()
        nodes = (anchor, holder) if holder is not None and len(holder) == 1 else (anchor,)
        if any(node.get("aria-current") or _CURRENT.search(node.get("class") or "") for node in nodes):
            return number
    beside = [number for number in unlinked if number - 1 in shown or number + 1 in shown]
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


def counts_last_page(box: Element) -> bool:
    found = _POSITION.search(" ".join(pieces(box))[:200])
    return found is not None and (found[1] or found[3]) == (found[2] or found[4])


def scripted_next(root: Element, here: str) -> tuple[Element | None, str]:
    """The script that writes the pager in the common content management systems, and the address it would link to."""
    for script in root.iter("script"):
        text = script.text or ""
        if "Page" not in text and "page" not in text:
            continue
        if call := _FROM_ZERO.search(text):
            count, index, name, suffix = call.groups()
            return script, f"{name}_{int(index) + 1}.{suffix.lstrip('.')}" if int(index) + 1 < int(count) else ""
        if call := _FROM_ONE.search(text):
            _, count, number, name, suffix = call.groups()
            return script, f"{name}_{int(number) + 1}.{suffix.lstrip('.')}" if int(number) < int(count) else ""
        total, current = (variable.search(text) for variable in _VARIABLES)
        if total and current and (file := _FILE_NAME.search(text)):
            return script, f"{file[1]}_{int(current[1]) + 1}.{file[2]}" if int(current[1]) + 1 < int(total[1]) else ""
    return None, ""
