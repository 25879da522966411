"""Every link of a page, with what the page says about it."""

from dataclasses import dataclass
from functools import lru_cache


from lxml import etree

from opinion.extraction.anchors import CUT, anchor_text, says_nothing
from opinion.extraction.script_lists import embedded_lists
from opinion.extraction.page import Page
from opinion.extraction.resolving import Resolver
from opinion.extraction.rows import Rows
from opinion.extraction.stamps import date_among, without_stamp
from opinion.model import Link
from opinion.urls import domain_of, host_of

SHORTEST_HEADLINE = 6
_LONGEST_CONTEXT = 200


_SAME_ON_EVERY_PAGE = ("/", "http://", "https://")
_KNOWN_LINKS = 400
_KNOWN_SITES = 64


@dataclass(slots=True)
class _Said:
    url: str
    link: Link
    worth: tuple[bool, bool, int]  # Of two texts for one address, the greater is kept.
    may_be_record: bool
    needs_context: bool


def read_links(page: Page) -> list[Link]:
    """In page order. A URL that is linked twice gives one link, with the best of what is said about it."""
    resolver = Resolver(page)
    known = _known_on(resolver.origin, page.encoding)
    best: dict[str, _Said] = {}
    headlines: dict[etree._Element, _Said] = {}
    for root in (page.root, *(fragment for _, fragment in embedded_lists(page))):
        for anchor in root.iter("a", "area"):
            href, text = anchor.get("href"), anchor.text
            key = (href, text, anchor.get("title")) if text and not len(anchor) else None
            said = known.get(key)
            if said is None:
                if (target := resolver.target(anchor)) is None:
                    continue
                said = _said(target, anchor_text(anchor), resolver.origin)
                if key and href and href.startswith(_SAME_ON_EVERY_PAGE) and len(known) < _KNOWN_LINKS:
                    known[key] = said
            url = said.url
            if said.may_be_record:
                headlines[anchor] = said
            if url not in best or said.worth > best[url].worth:
                best[url] = said

    links = {url: said.link for url, said in best.items()}
    rows = Rows({anchor: said.url for anchor, said in headlines.items()}, page.fetched)
    for anchor, said in headlines.items():
        url = said.url
        needs_context = said.needs_context and best[url].needs_context
        dated = rows.may_be_dated(anchor)
        if (dated or needs_context) and (runs := rows.text_around(anchor, bool(dated or anchor.text or anchor.tail))):
            link = links[url]
            others = [run for run in runs if run != said.link.anchor]
            context = link.context or (_context(others) if needs_context else "")
            links[url] = Link(
                url, link.anchor, context, link.published or (date_among(others, url, page.fetched) if dated else None)
            )
    links.pop(resolver.here, None)
    return list(links.values())


@lru_cache(maxsize=_KNOWN_SITES)
def _known_on(origin: str, encoding: str) -> dict[object, _Said]:
    """Links as written on earlier pages of a site, whose menus and sidebars come again on every page."""
    return {}


def _said(url: str, text: str, origin: str) -> _Said:
    empty, cut, long = says_nothing(text), text.endswith(CUT), len(text) >= SHORTEST_HEADLINE
    # Beyond a headline's length, a longer text is a summary and no better.
    worth = (not empty, long and not cut, min(len(text), 12))
    # A picture that leads to another site is an advertisement or a badge.
    needs_context = (empty or cut) and (bool(text) or domain_of(host_of(url)) == domain_of(host_of(origin)))
    return _Said(url, Link(url, text), worth, empty or cut or long, needs_context)


def _context(runs: list[str]) -> str:
    return " ".join(run for run in runs if without_stamp(run) and not says_nothing(run))[:_LONGEST_CONTEXT]
