"""How much a link promises, by its own words, those near it, and what such links have led to before."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from opinion.model import Judgment, Link
from opinion.scoring import gain
from opinion.scoring.experience import Tallies
from opinion.scoring.leads import HUBS, Lead, LinkBatch, Role
from opinion.scoring.roles import folder_of, pattern_of
from opinion.urls import host_of

# The chance that an article with no date in sight is current. The first page of a list holds its latest.
CURRENT_IN_A_LIST, CURRENT_ELSEWHERE = 0.8, 0.45
AGEING = 0.6  # With each page of a list.
BESIDE_A_HIT = 0.08  # The least share expected among the links of an on-topic article.
_WORTH_NOTING = 0.05
_CLAUSE = re.compile(r"(?:[^\s，：:！？|｜]|(?<=[a-z]) )+")


@dataclass(slots=True)
class Candidate:
    link: Link
    role: Role
    host: str
    published: datetime | None
    judgment: Judgment
    stale: bool


class Promise:
    def __init__(self) -> None:
        self.tallies = Tallies()

    def read(self, batch: LinkBatch, headlines: Sequence[Candidate]) -> None:
        """Headlines tell of their folders, and of the channel's name, without costing a fetch."""
        for candidate in headlines:
            if folder := folder_of(candidate.link.url):
                self.tallies.add((candidate.host, folder), candidate.judgment.relevant)
            if candidate.published and candidate.judgment.relevance > _WORTH_NOTING:
                self.tallies.add(
                    ("current", _gist(candidate.link.context or candidate.link.anchor)), not candidate.stale
                )
        if batch.score is None and batch.parent.role is Role.CHANNEL and batch.parent.anchor:
            hits = sum(candidate.judgment.relevant for candidate in headlines)
            self.tallies.add(("name", batch.parent.anchor), gain.expected_share(hits, len(headlines)) > 0.3)

    def learn(self, lead: Lead, *, useful: bool) -> None:
        """`useful`: the page was there and, if the link looked like a list's, it was one."""
        self.tallies.add(_kind_of(lead.url, host_of(lead.url), lead.role), useful)

    def learn_headline(self, title: str, *, on_topic: bool, current: bool) -> None:
        """A story's reprints keep most of its headline, and appear within days of it."""
        if on_topic:
            self.tallies.add(("current", _gist(title)), current)
        self.tallies.add(("on topic", _gist(title)), on_topic)

    def of(self, candidate: Candidate, nearby: float, batch: LinkBatch, *, listed: bool) -> float:
        if candidate.judgment.watched or (listed and batch.parent.trusted):
            return 1.0
        useful = self.tallies.share(_kind_of(candidate.link.url, candidate.host, candidate.role), prior=1, weight=1.5)
        if candidate.role is Role.HOME:
            return gain.HOME_GAIN * useful
        folder = folder_of(candidate.link.url)
        hits, seen = self.tallies.get((candidate.host, folder))
        if candidate.role is Role.CHANNEL:
            by_name = self.tallies.share(("name", candidate.link.anchor), prior=candidate.judgment.relevance, weight=1)
            share = gain.expected_share(hits, seen, by_name if by_name > 0.2 else 0)
            # A site's channels are all in the menus of its lists. What only an article links to is mostly clutter.
            return gain.list_gain(share * (0.7 if batch.score is None else 0.1)) * useful
        share = max(nearby, gain.expected_share(hits, seen) if hits else 0, BESIDE_A_HIT if batch.on_topic else 0)
        share = max(share, 0.5) if listed and batch.searched else share
        chance, current = share, 1 if candidate.published else current_if_undated(batch)
        if candidate.role is Role.HEADLINE:
            gist = _gist(candidate.link.context or candidate.link.anchor)
            chance = gain.revised(candidate.judgment.relevance, share)
            chance = self.tallies.share(("on topic", gist), prior=chance, weight=0.3)
            current = 1 if candidate.published else self.tallies.share(("current", gist), prior=current, weight=0.3)
        return chance * useful * current


def current_if_undated(batch: LinkBatch) -> float:
    return CURRENT_IN_A_LIST * AGEING**batch.parent.turns if batch.score is None else CURRENT_ELSEWHERE


def _gist(headline: str) -> str:
    return max(_CLAUSE.findall(headline), key=len, default="")


def _kind_of(url: str, host: str, role: Role) -> tuple[str, str, str]:
    return "useful", host, pattern_of(url) if role in HUBS else ""
