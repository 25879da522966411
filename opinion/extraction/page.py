"""A page, decoded and parsed once. Readers share its tree and must not change it."""

from dataclasses import dataclass
from datetime import datetime

from lxml import etree
from w3lib.encoding import html_to_unicode


@dataclass(frozen=True, eq=False)
class Page:
    url: str
    text: str
    encoding: str
    root: etree._Element
    fetched: datetime


def parse_page(html: bytes, url: str, encoding: str | None, fetched: datetime) -> Page:
    """`encoding` is the charset of the HTTP header, if it has one."""
    codec, text = html_to_unicode(f"text/html; charset={encoding}" if encoding else None, html, url=url)
    root = etree.fromstring(text.encode(), etree.HTMLParser(encoding="utf-8"))
    return Page(url, text, codec, etree.Element("html") if root is None else root, fetched)
