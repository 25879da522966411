"""The next page of a list."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lxml import etree

from opinion.extraction.page import Page
from opinion.extraction.page_numbers import counts_last_page, numbered_pager, scripted_next
from opinion.extraction.resolving import Resolver
from opinion.urls import canonical, domain_of, host_of

Element = etree._Element

_WORDS = re.compile(
    r"\W*(?:(?P<number>(?:第|page)? ?[0-9]{1,5} ?[页頁]?)"
    r"|(?P<next>[下后後]一?[页頁]|翻下[页頁]|次[页頁]|next(?: (?:page|\d+(?: \w+)?|results?))?"
    r"|(?:older|earlier)(?: (?:posts?|entries|articles|stories|news))?|[较較更][早旧舊]的?(?:文章|内容|新闻)?)"
    r"|(?P<more>(?:点击|點擊)?(?:加载|加載|載入|载入|显示|顯示)更多\w{0,2}|(?:load|show) more(?: \w+)?|more results)"
    r"|(?P<vague>(?:点击)?(?:查看|浏览)?更多\w{0,2}|(?:see |view )?more(?: \w+)?)"
    r"|(?P<back>[上前]一?[页頁]|首[页頁]|第一[页頁]|prev(?:ious)?(?: page)?|first(?: page)?|newer(?: \w+)?))\W*",
    re.IGNORECASE,
)
_STEP_SIGNS = frozenset(">›＞→▶►▸❯⟩〉")
_LEAP_SIGNS = frozenset({"»", ">>", "》", "››", "＞＞", "≫"})
_PAGER_CLASS = re.compile(r"pag(?:e|in)|fenye|(?<![a-z])(?:pg|fy)(?![a-z])", re.IGNORECASE)
_NEXT_CLASS = re.compile(r"(?<![a-z])(?:page|pg|btn)?(?:next|nxt)(?:page|btn|link)?(?![a-z])", re.IGNORECASE)
_NOT_PAGING = re.compile(r"slide|swiper|carousel|banner|calendar|month|(?:post|article)-nav", re.IGNORECASE)
_PAGE_IN_URL = re.compile(
    r"(?:[?&/_-](?:page\w*|pn?|start|offset|cursor|after|before)[=/_-]?\w+|(?:index|list)[_-]\d)", re.I
)


@dataclass(frozen=True)
class Pager:
    element: Element | None = None  # Where it stands in the page, which is beside the main list.
    next_page: str | None = None


def next_page(page: Page) -> str | None:
    """None on the last page, even if its pager links to itself or back to the first."""
    return find_pager(page, page.root, Resolver(page)).next_page


def find_pager(page: Page, root: Element, resolver: Resolver) -> Pager:
    controls: dict[str, list[Element]] = {}
    for anchor in root.iter("a", "button"):
        if role := _role(anchor):
            controls.setdefault(role, []).append(anchor)
    numbers = numbered_pager(controls.get("number", []), resolver)
    behind = {canonical(page.url), *(canonical(url) for url in numbers.earlier)} if numbers else {canonical(page.url)}
    domain = domain_of(host_of(page.url))

    def leads_on(control: Element, url: str) -> bool:
        box = _box(control)
        backward = (resolver.target(back) for back in controls.get("back", []) if box in back.iterancestors())
        return not (
            canonical(url) in behind
            or url in backward
            or domain_of(host_of(url)) != domain
            or _disabled(control)
            or counts_last_page(box)
        )

    worded = list(_forward_controls(controls, numbers is not None))
    for control in worded:
        if (url := resolver.target(control)) and leads_on(control, url):
            return Pager(control, url)
    for link in root.iter("link"):
        declared = resolver.target(link) if "next" in (link.get("rel") or "").lower().split() else None
        if declared and canonical(declared) not in behind and not link.get("title"):  # A title names the next post.
            return Pager(numbers.element if numbers else None, declared)
    if numbers and numbers.following and canonical(numbers.following) not in behind:
        return Pager(numbers.element, numbers.following)
    script, href = scripted_next(root, resolver.here)
    if script is not None:
        return Pager(script, resolver.resolve(href))
    if numbers:
        return Pager(numbers.element)
    for control in (*controls.get("leap", []), *controls.get("vague", [])):
        url = resolver.target(control)
        if url and _continues(page.url, url) and leads_on(control, url):
            return Pager(control, url)
    backward = [back for back in controls.get("back", []) if "首" not in "".join(back.itertext())]
    return Pager(next(iter(worded + backward), None))


def _forward_controls(controls: dict[str, list[Element]], numbered: bool) -> Iterator[Element]:
    # A page may hold several pagers; the main list's is nearly always the last one with numbers beside it.
    yield from sorted(controls.get("next", []), key=lambda control: not _looks_like_pager(_box(control)))
    yield from controls.get("more", [])
    if not numbered:  # Beside numbers, an arrow may jump a whole group of pages.
        yield from (control for control in controls.get("step", []) if _looks_like_pager(_box(control)))


def _role(anchor: Element) -> str | None:
    text = " ".join(("".join(anchor.itertext()) if len(anchor) else anchor.text or "").split())
    if len(text) > (30 if text.isascii() else 12):
        return None
    if words := _WORDS.fullmatch(text):
        return words.lastgroup
    if len(text) > 2 or text.isalnum():
        return None
    images = [(image.get("alt") or image.get("title")) for image in anchor.iter("img")]
    for label in (anchor.get("title"), anchor.get("aria-label"), *images):
        if label and (words := _WORDS.fullmatch(label.strip())):
            return words.lastgroup
    if anchor.get("rel") == "next":
        return "next"
    if text in _STEP_SIGNS or text in _LEAP_SIGNS:
        return "step" if text in _STEP_SIGNS else "leap"
    names = " ".join(node.get("class") or node.get("src") or "" for node in (*anchor.iter("*"), _parent(anchor)))
    return "step" if _NEXT_CLASS.search(names) else None


def _parent(element: Element) -> Element:
    parent = element.getparent()
    return element if parent is None else parent


def _box(control: Element) -> Element:
    """The element that holds the whole pager."""
    box = _parent(control)
    return _parent(box) if len(box) == 1 and box.tag in ("li", "span", "td") else box


def _looks_like_pager(box: Element) -> bool:
    names = " ".join(f"{node.get('class')} {node.get('id')}" for node in (box, _parent(box)))
    if _NOT_PAGING.search(names):
        return False
    return bool(_PAGER_CLASS.search(names) or re.search(r"[页頁]|\d ?/ ?\d|[Pp]age", "".join(box.itertext())[:200]))


def _disabled(control: Element) -> bool:
    names = f"{control.get('class')} {_parent(control).get('class')}"
    return "disable" in names or control.get("disabled") is not None or control.get("aria-disabled") == "true"


def _continues(here: str, url: str) -> bool:
    """Whether the address is another page of this list, and not another list."""
    folder = re.sub(r"(?:/page/\d+/?|[^/]*)$", "", here.partition("?")[0])
    return url.startswith(folder) and bool(_PAGE_IN_URL.match(url, len(folder) - 1) or _same_path(here, url))


def _same_path(here: str, url: str) -> bool:
    stem = re.sub(r"(?:[_-]\d+)?\.\w+$|/$", "", here.partition("?")[0])
    return (
        url.startswith(stem)
        and bool(_PAGE_IN_URL.search(url, max(len(stem) - 5, 0)))
        and "/" not in url[len(stem) + 1 :]
    )
