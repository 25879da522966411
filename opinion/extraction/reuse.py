"""Which pages share a rule, and when a rule is no longer to be trusted."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from opinion.extraction.lists import Listing, on_topic, read_list
from opinion.extraction.page import Page
from opinion.extraction.rules import Rule
from opinion.model import Record
from opinion.urls import canonical

if TYPE_CHECKING:
    from opinion.topics.topic import Topic

_PAGE_NUMBER = re.compile(
    r"/(?:index|default|list)(?:[_-]?\d+)?\.s?html?$|/(?:page|p)/\d+/?$|(?:[/_-]\d{1,3})?\.s?html?$"
)
_PASSING_FIELD = re.compile(
    r"(?:\w*page\w*|pn?|start|offset|cursor|q|query|kw|wd|word|key(?:words?)?|search\w*|ie|_|t)(?:=|$)", re.IGNORECASE
)


@dataclass(frozen=True)
class Known:
    """A rule, with what it yielded when it was made."""

    rule: Rule
    records: int
    dated: bool
    by_user: bool

    @classmethod
    def of(cls, rule: Rule, records: list[Record], by_user: bool = False) -> Self:
        return cls(rule, len(records), _mostly_dated(records), by_user)


def scope_of(url: str) -> str:
    """What the pages of one list share: their address without its page number or search words."""
    address, _, query = canonical(url).partition("?")
    fields = [_PAGE_NUMBER.sub("", field) for field in query.split("&") if field and not _PASSING_FIELD.match(field)]
    return _PAGE_NUMBER.sub("", address).rstrip("/") + ("?" + "&".join(fields) if fields else "")


def site_scope(url: str) -> str:
    return canonical(url).partition("/")[0] + "/**"


def scopes_of(url: str) -> list[str]:
    """Where a rule for this page may be kept, the narrower first."""
    return [scope_of(url), site_scope(url)]


def read_with(
    known: Known | None, page: Page, topic: "Topic | None" = None, keep_all: bool = False
) -> tuple[Listing, Known | None]:
    """The page's list, and the rule to keep from now on if that is a new one."""
    listing = read_list(page, topic, known.rule if known else None, keep_all=True)
    if known and listing.by_rule and not known.by_user and not _as_usual(known, listing):
        analysed = read_list(page, topic, keep_all=True)
        listing = listing if analysed.records == listing.records else analysed
    learned = None
    if listing.rule and not listing.by_rule and not (known and (known.by_user or _is_poorer(listing, known))):
        learned = Known.of(listing.rule, listing.records)
    return (on_topic(listing, topic) if topic and not keep_all else listing), learned


def _mostly_dated(records: list[Record]) -> bool:
    return sum(record.published is not None for record in records) * 2 > len(records)


def _as_usual(known: Known, listing: Listing) -> bool:
    """A template fills a page with the same number of records. With fewer, the rest may have moved elsewhere."""
    return known.records <= len(listing.records) <= known.records * 2 and known.dated <= _mostly_dated(listing.records)


def _is_poorer(listing: Listing, known: Known) -> bool:
    """What is left on an error page or an empty list, such as its sidebar, must not replace a good rule."""
    return listing.next_page is None and known.dated and not _mostly_dated(listing.records)
