"""Every link of a page, with what the page says about it."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from lxml import etree

from opinion.extraction.anchors import CUT, anchor_text, says_nothing
from opinion.extraction.markup import MOST_LINKS, Element
from opinion.extraction.page import Page
from opinion.extraction.resolving import Resolver, resolver_of
from opinion.extraction.row_dates import date_among, without_stamp
from opinion.extraction.rows import Rows
from opinion.extraction.script_lists import LONGEST_SCRIPT, embedded_lists
from opinion.model import Link
from opinion.urls import domain_of, host_of

_SHORTEST_HEADLINE = 6
_LONGEST_CONTEXT = 200
_SAME_ON_EVERY_PAGE = ("/", "http://", "https://")
_WELL_LINKED = 60
_SMALL_SCRIPT = 20_000
_KNOWN_LINKS = 600
_KNOWN_SITES = 64


@dataclass(slots=True)
class _Anchor:
    """What one anchor says of its target."""

    link: Link
    url: str
    mark: int  # A hash of its address and text.
    worth: tuple[bool, bool, int]  # Of two texts for one address, the greater is kept.
    may_be_record: bool
    needs_context: bool


def read_links(page: Page, met: set[int] | None = None) -> list[Link]:
    """In page order. A URL that is linked twice gives one link, with the best of what is said about it.

    A crawl may keep a set for `met`: links that it was given before with the same text are then left out.
    """
    resolver = resolver_of(page)
    anchors = _anchors(page, resolver)
    best: dict[str, _Anchor] = {}
    for said in anchors.values():
        if said.url not in best or said.worth > best[said.url].worth:
            best[said.url] = said
    best.pop(resolver.here, None)
    links = {url: said.link for url, said in best.items() if met is None or said.mark not in met}
    if met is not None:
        met.update(best[url].mark for url in links)

    headlines = {anchor: said.url for anchor, said in anchors.items() if said.may_be_record}
    rows = Rows(headlines, page.fetched)
    for anchor, url in headlines.items():
        if link := links.get(url):
            dated = link.published is None and rows.may_be_dated(anchor)
            bare = best[url].needs_context and not link.context
            if dated or bare:
                runs = rows.text_around(anchor, loose_text=bool(dated or anchor.text or anchor.tail))
                others = [run for run in runs if run != anchors[anchor].link.anchor]
                published = date_among(others, url, page.fetched) if dated else link.published
                links[url] = Link(url, link.anchor, _context(others) if bare else link.context, published)
    return list(links.values())


def _anchors(page: Page, resolver: Resolver) -> dict[Element, _Anchor]:
    known = _known_on(resolver.origin, page.encoding)
    if len(known) >= _KNOWN_LINKS:
        known.clear()  # Most were met once; those that recur are back after one page.
    anchors: dict[Element, _Anchor] = {}

    def read(root: Element) -> None:
        for anchor in islice(root.iter("a", "area"), MOST_LINKS - len(anchors)):
            href, text = anchor.get("href"), anchor.text
            key = (href, text, anchor.get("title")) if text and not len(anchor) else _markup(anchor)
            if said := known.get(key):
                anchors[anchor] = said
            elif url := resolver.target(anchor):
                anchors[anchor] = said = _describe(url, anchor_text(anchor), resolver.origin)
                if href and href.startswith(_SAME_ON_EVERY_PAGE) and len(known) < _KNOWN_LINKS:
                    known[key] = said

    read(page.root)
    # Where a page shows its links, its large scripts are an application's state: slow to read, and nothing new.
    for _, fragment in embedded_lists(page, LONGEST_SCRIPT if len(anchors) < _WELL_LINKED else _SMALL_SCRIPT):
        read(fragment)
    return anchors


def _markup(anchor: Element) -> int:
    """A hash, since an anchor may wrap much of a page."""
    return hash(etree.tostring(anchor, encoding="utf-8", with_tail=False))


@lru_cache(maxsize=_KNOWN_SITES)
def _known_on(origin: str, encoding: str) -> dict[object, _Anchor]:
    """Links as written on earlier pages of a site, whose menus and sidebars come again on every page."""
    return {}


def _describe(url: str, text: str, origin: str) -> _Anchor:
    empty, cut, long = says_nothing(text), text.endswith(CUT), len(text) >= _SHORTEST_HEADLINE
    # Beyond a headline's length, a longer text is a summary and no better.
    worth = (not empty, long and not cut, min(len(text), 12))
    # A picture that leads to another site is an advertisement or a badge.
    needs_context = (empty or cut) and (bool(text) or domain_of(host_of(url)) == domain_of(host_of(origin)))
    return _Anchor(Link(url, text), url, hash((url, text)), worth, empty or cut or long, needs_context)


def _context(runs: list[str]) -> str:
    return " ".join(run for run in runs if without_stamp(run) and not says_nothing(run))[:_LONGEST_CONTEXT]
