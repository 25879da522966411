"""A page, decoded and parsed once. Readers share its tree and must not change it."""

from codecs import BOM_UTF8
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import TypeVar, cast

from w3lib.encoding import html_to_unicode

from opinion.extraction.markup import Element
from opinion.extraction.parsing import parse_html, parse_utf8
from opinion.model import CHINA, wall_clock

LARGEST_PAGE = 20 * 2**20
MOST_TAGS = 300_000  # Start and end tags together.
TOO_LARGE = f"is over {LARGEST_PAGE // 2**20} MB or has over {MOST_TAGS:,} tags, the limit for a page"

_Value = TypeVar("_Value")


@dataclass(frozen=True, eq=False)
class Page:
    url: str
    text: str
    encoding: str
    root: Element
    fetched: datetime
    too_large: bool = False  # If so, its text and its tree are empty.
    results: dict[object, object] = field(default_factory=dict, init=False, repr=False)


def once_per_page(work: Callable[[Page], _Value]) -> Callable[[Page], _Value]:
    """Lets several readers share a result. One that referred to the page would delay the freeing of its tree."""

    def remembered(page: Page) -> _Value:
        if work not in page.results:
            page.results[work] = work(page)
        return cast(_Value, page.results[work])

    return remembered


def decode(body: bytes, url: str, encoding: str | None) -> tuple[str, str]:
    """The codec that a browser would choose, and the text."""
    if body[-5:].lower() == b"<meta":  # A reply may be cut anywhere, and w3lib 2.6 crashes at this ending.
        body += b" "
    return html_to_unicode(f"text/html; charset={encoding}" if encoding else None, body, url=url)


def parse_page(html: bytes, url: str, encoding: str | None, fetched: datetime) -> Page:
    """`encoding` is the charset of the HTTP header, if it has one. Any bytes give a page."""
    may_have_too_many = len(html) > MOST_TAGS * len("<a>")
    if len(html) > LARGEST_PAGE or (may_have_too_many and html.count(b"<") > MOST_TAGS):
        return Page(url, "", "utf-8", parse_html(""), fetched, too_large=True)
    codec, text = decode(html, url, encoding)
    is_utf8 = codec == "utf-8" and "\ufffd" not in text
    return Page(url, text, codec, parse_utf8(html.removeprefix(BOM_UTF8)) if is_utf8 else parse_html(text), fetched)


def given_page(html: bytes | str, url: str, encoding: str | None, fetched: datetime | None) -> Page:
    """For callers from outside, who may have decoded the page already, or give no time or one without a zone."""
    if isinstance(html, str):
        html, encoding = html.encode(errors="replace"), "utf-8"
    fetched = fetched or wall_clock()
    return parse_page(html, url, encoding, fetched.replace(tzinfo=fetched.tzinfo or CHINA))
