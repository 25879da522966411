"""Read a page as an article."""

from dataclasses import dataclass, field
from datetime import datetime

from opinion.extraction.page import Page, parse_page
from opinion.model import Reason, Reply, wall_clock


@dataclass(frozen=True, slots=True)
class Article:
    kind: str
    title: str = ""
    published: datetime | None = None
    body: str = ""
    byline: str = ""
    credit: str = ""
    problem: Reason | None = None
    replies: list[Reply] = field(default_factory=list)
    next_part: str | None = None


def extract_article(html: bytes, url: str, encoding: str | None = None, fetched: datetime | None = None) -> Article:
    return read_article(parse_page(html, url, encoding, fetched or wall_clock()))


def read_article(page: Page) -> Article:
    from opinion.text.dates import parse_date

    paragraphs = ["".join(p.itertext()).strip() for p in page.root.iter("p") if p.find("a") is None]
    body = "\n".join(text for text in paragraphs if len(text) > 20)
    headline = page.root.find(".//h1")
    title = "".join(headline.itertext()).strip() if headline is not None else page.root.findtext(".//title") or ""
    if len(body) < 60:
        return Article("index", title)
    after = " ".join(page.root.xpath("(//h1/following::text())[position() < 20]"))
    return Article("article", title, parse_date(after, page.fetched), body)
