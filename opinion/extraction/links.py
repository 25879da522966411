"""Every link of a page, with what the page says about it."""

from lxml import etree

from opinion.extraction.anchors import CUT, anchor_text, says_nothing
from opinion.extraction.script_lists import embedded_lists
from opinion.extraction.page import Page
from opinion.extraction.resolving import Resolver
from opinion.extraction.rows import Rows
from opinion.extraction.stamps import date_among, without_stamp
from opinion.model import Link

SHORTEST_HEADLINE = 6
_LONGEST_CONTEXT = 200


def read_links(page: Page) -> list[Link]:
    """In page order. A URL that is linked twice gives one link, with the best of what is said about it."""
    resolver = Resolver(page)
    links: dict[str, Link] = {}
    headlines: list[tuple[etree._Element, str, str, bool]] = []
    for root in (page.root, *(fragment for _, fragment in embedded_lists(page))):
        for anchor in root.iter("a", "area"):
            url = resolver.target(anchor)
            if url is None or url == resolver.here:
                continue
            text = anchor_text(anchor)
            empty = says_nothing(text)
            if empty or len(text) >= SHORTEST_HEADLINE or text.endswith(CUT):
                headlines.append((anchor, url, text, empty))
            if url not in links or _worth(text) > _worth(links[url].anchor):
                links[url] = Link(url, text)

    rows = Rows([(anchor, url) for anchor, url, _, _ in headlines], page.fetched)
    for anchor, url, text, empty in headlines:
        if not (others := [run for run in rows.text_around(anchor) if run != text]):
            continue
        link = links[url]
        context = link.context
        if not context and text == link.anchor and (empty or text.endswith(CUT)):
            context = " ".join(run for run in others if without_stamp(run) and not says_nothing(run))
        published = link.published or date_among(others, url, page.fetched)
        if context or published:
            links[url] = Link(url, link.anchor, context[:_LONGEST_CONTEXT], published)
    return list(links.values())


def _worth(text: str) -> tuple[bool, bool, int]:
    # Beyond a headline's length, a longer text is a summary and no better.
    return not says_nothing(text), len(text) >= SHORTEST_HEADLINE and not text.endswith(CUT), min(len(text), 12)
