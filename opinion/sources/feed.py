"""RSS and Atom."""

from io import BytesIO

from opinion.extraction.page import Page
from opinion.sources.paging import Sheet
from opinion.sources.protocol import Fetch, Fetched
from opinion.sources.replies import mended_xml
from opinion.sources.trouble import SourceFailed, Trouble
from opinion.sources.visit import Visit, plain
from opinion.urls import web_url

_AS_UTF8 = {"content-type": "application/xml; charset=utf-8"}


def read_feed(visit: Visit, reply: Fetched) -> Sheet:
    import feedparser

    # Decoded first, since feedparser would give up the whole encoding at one bad byte.
    feed = feedparser.parse(
        BytesIO(mended_xml(reply.text().lstrip().encode())),
        response_headers=_AS_UTF8 | {"content-location": reply.url},
        resolve_relative_uris=False,
        sanitize_html=False,
    )
    if not feed.get("version") and not feed.entries:
        raise SourceFailed(Trouble.NO_LIST, "the reply is not an RSS or Atom feed")
    visit.title = plain(feed.feed.get("title"))
    records = [
        visit.record(
            reply.url,
            entry.get("feedburner_origlink") or entry.get("link"),
            entry.get("title"),
            entry.get("published") or entry.get("updated"),
            entry.get("summary"),
        )
        for entry in map(dict, feed.entries)
    ]
    following = [web_url(link.get("href", "")) for link in feed.feed.get("links", ()) if link.get("rel") == "next"]
    return Sheet(list(filter(None, records)), Fetch(following[0]) if following and following[0] else None)


def advertised_feeds(visit: Visit, page: Page) -> list[str]:
    links = [
        visit.record(page.url, link.get("href"), link.get("title"), None)
        for link in page.root.iter("link")
        if "alternate" in link.get("rel", "").lower()
        and link.get("type", "").lower() in ("application/rss+xml", "application/atom+xml", "application/feed+json")
    ]
    return [link.url for link in links if link and "comment" not in f"{link.url} {link.title}".lower()]
