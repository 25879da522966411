"""A URL on its way through the frontier, with its score."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any

import orjson
from xxhash import xxh3_64_hexdigest

from opinion.model import Link, Reason, Record
from opinion.urls import canonical

LINK_WEIGHTS = {"parent page": 0.2, "anchor": 0.6, "site weight": 0.2}


class Role(StrEnum):
    """What a link seems to lead to."""

    SEED = "seed"
    REQUEST = "request"  # Asked for by a user's spider.
    HEADLINE = "headline"
    BARE = "bare"  # An article, by an image or a word like 详细.
    HOME = "home"
    CHANNEL = "channel"
    PAGER = "pager"


HUBS = (Role.HOME, Role.CHANNEL, Role.PAGER)


def frontier_key(url: str) -> str:
    return xxh3_64_hexdigest(canonical(url).encode())


@dataclass(slots=True)
class Lead:
    url: str
    role: Role = Role.SEED
    anchor: str = ""
    parent_score: float = 1.0
    anchor_relevance: float = 1.0
    site_weight: float = 0.0
    terms: list[str] = field(default_factory=list)
    published: str | None = None  # As its list row or its URL has it.
    reason: Reason | None = None  # Why it is discarded.

    parent: str | None = None
    seed: str = ""  # The operator's address from which the crawl came here.
    source: str | None = None  # Set on a source's own pages and records.
    trusted: bool = False
    depth: int = 0
    misses: int = 0  # Off-topic pages in a row before it.
    turns: int = 0  # Pages of its list before it.
    dry_turns: int = 0  # How many of the latest of those had nothing on topic.
    rule: dict[str, str] | None = None  # How its list was read: the fields of an `extraction.rules.Rule`.
    missing: str = ""  # A further page or attachment that could not be had this time.
    redirects: list[str] = field(default_factory=list)  # The addresses that led here.
    request: dict[str, Any] | None = None  # A user's request, as `crawling.requests` packs it.

    @property
    def score(self) -> float:
        parent, anchor, site = LINK_WEIGHTS.values()
        return parent * self.parent_score + anchor * self.anchor_relevance + site * self.site_weight

    @property
    def date(self) -> datetime | None:
        return datetime.fromisoformat(self.published) if self.published else None

    def packed(self) -> str:
        return orjson.dumps(self).decode()

    @classmethod
    def unpacked(cls, payload: str) -> "Lead":
        lead = cls(**orjson.loads(payload))
        lead.role = Role(lead.role)
        return lead


@dataclass(frozen=True)
class LinkBatch:
    """All that one page or one poll says about other URLs."""

    parent: Lead
    links: Sequence[Link]
    score: float | None = None  # The page's own score, if it is a document; an index is scored by its headlines.
    on_topic: bool = False
    records: Sequence[Record] = ()  # Its main list.
    next_page: str | None = None
    rule: dict[str, str] | None = None
    searched: bool = False  # The records already matched one of the topic's keywords.
    fresh: bool = False  # The records have only just appeared, so they go ahead of the backlog.
