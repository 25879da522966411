"""Score a page's links, and say which are not worth a fetch.

A link's anchor relevance is the square root of what a fetch is expected to gain, from 0 to 1. For an article that is
the chance that it is on topic and current. For a list it is the share of wanted pages among all that it will cost.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from opinion.model import Judgment, Link, Reason, Record
from opinion.scoring.experience import Recent, Shares
from opinion.scoring.leads import HUBS, Lead, LinkBatch, Role
from opinion.scoring.page import is_stale, page_score, timeliness
from opinion.scoring.roles import folder_of, pattern_of, reason_by_form, role_of
from opinion.text.dates import date_in_url
from opinion.topics.topic import Topic
from opinion.urls import domain_of, host_of

MOST_MISSES = 4
MOST_DEPTH = 30
MOST_TURNS = 200
MOST_OF_A_PATTERN = 60  # Channels whose addresses differ only in numbers or parameters.

USUAL_SHARE = 0.02  # Of a news site's articles that are on any one topic.
JUDGED_SHARE = 0.12  # The share for which a topic's judgments are calibrated.
UNDATED_CURRENT = 0.5  # The chance that an article with no date in sight is current.
HOPELESS = 0.002
RECORDS = 20  # On a list page.
NEIGHBOURS = 4


@dataclass(slots=True)
class _Candidate:
    link: Link
    role: Role
    host: str
    published: datetime | None
    judgment: Judgment


class Aim:
    def __init__(self, topic: Topic, seeds: Iterable[str], *, learning: bool = True) -> None:
        self.topic = topic
        self.learning = learning
        self._domains = {domain_of(host) for host in (*map(host_of, seeds), *topic.sites)}
        self._shares = Shares()
        self.forget_links()

    def leads(self, batch: LinkBatch, now: datetime) -> list[Lead]:
        """The links that are new to this worker, each with its score and, if it is to be discarded, the reason."""
        shares = self._shares if self.learning else Shares()
        candidates = [self._examine(link) for link in self._new_links(batch)]
        headlines = [candidate for candidate in candidates if candidate.role is Role.HEADLINE]
        hits = [candidate for candidate in headlines if candidate.judgment.relevant]
        for candidate in headlines:
            if folder := folder_of(candidate.link.url):
                shares.add((candidate.host, folder), candidate.judgment.relevant)
        if batch.score is None and batch.parent.role is Role.CHANNEL:
            shares.add(batch.parent.anchor, len(hits), len(headlines))

        template = self._template(batch, len(hits) / (len(headlines) or 1), now)
        if batch.on_topic or (batch.score is None and any(not self._stale(hit.published, now) for hit in hits)):
            template.misses = 0
        listed = {record.url for record in batch.records}
        leads = []
        for candidate, nearby in zip(candidates, _neighbourhoods(candidates), strict=True):
            lead = self._lead(candidate, template)
            if lead.url in listed:
                lead.source, lead.trusted = batch.parent.source, batch.parent.trusted
            gain = self._gain(candidate, nearby, batch, shares, listed=lead.url in listed)
            lead.anchor_relevance = math.sqrt(gain)
            lead.reason = self._reason(lead, candidate, now, shares, chosen=batch.searched and lead.url in listed)
            if self.learning and lead.reason is not Reason.TOO_FAR:
                self._met.put(_mark(candidate.link, batch), True)
            leads.append(lead)
        return [*leads, *self._next_page(batch, template, now)]

    def request(self, link: Link, parent: Lead | None, priority: int) -> Lead:
        """A spider's own request. Its author has chosen the scope, so only an anchor can discard it."""
        weight = self.topic.site_weight(host_of(link.url))
        lead = Lead(link.url, Role.REQUEST, link.anchor, site_weight=weight, seed=link.url)
        if parent:
            lead.parent, lead.parent_score, lead.seed = parent.url, min(parent.score, 1), parent.seed
        lead.anchor_relevance = 0.5 + math.atan(priority / 10) / math.pi
        if link.anchor:
            judgment = self.topic.judge_anchor(link.anchor)
            lead.anchor_relevance, lead.terms = judgment.relevance, [*judgment.watched, *judgment.terms]
            if judgment.excluded or (lead.score <= self.topic.gamma and not judgment.watched):
                lead.reason = Reason.EXCLUDED if judgment.excluded else Reason.LOW_SCORE
        return lead

    def redirected(self, lead: Lead, now: datetime) -> Lead:
        """A redirect's target keeps the link's anchor, but has a site and an address of its own."""
        lead.site_weight = self.topic.site_weight(host_of(lead.url))
        if lead.request:
            return lead
        if self._stale(lead.date or date_in_url(lead.url), now):
            lead.reason = Reason.STALE
        elif lead.role in HUBS and not self._in_scope(lead):
            lead.reason = Reason.OUT_OF_SCOPE
        return lead

    def forget_links(self) -> None:
        self._met: Recent[bool] = Recent(200_000)
        self._sidebars: set[int] = set()

    def sidebars(self) -> set[int] | None:
        """For `read_links`, which then passes over the links that it has given before."""
        if len(self._sidebars) > 100_000:
            self._sidebars.clear()
        return self._sidebars if self.learning else None

    def learn(self, lead: Lead, *, document: bool, on_topic: bool) -> None:
        """Take in what a fetched link turned out to be."""
        host = host_of(lead.url)
        if lead.role is Role.CHANNEL:
            self._shares.add(("lists", host, pattern_of(lead.url)), not document)
        elif lead.role is Role.BARE and (folder := folder_of(lead.url)):
            self._shares.add((host, folder), on_topic)

    def _new_links(self, batch: LinkBatch) -> Iterator[Link]:
        """Menus and sidebars repeat on every page of a site, and say nothing new the second time."""
        links = {link.url: link for link in batch.links}
        for record in batch.records:
            if record.url not in links or (record.published and not links[record.url].published):
                links[record.url] = Link(record.url, record.title, published=record.published)
        links.pop(batch.next_page or "", None)
        return (link for link in links.values() if not self._met.get(_mark(link, batch)))

    def _examine(self, link: Link) -> _Candidate:
        published = link.published or date_in_url(link.url)
        judgment = self.topic.judge_anchor(f"{link.anchor} {link.context}" if link.context else link.anchor)
        return _Candidate(link, role_of(link, published), host_of(link.url), published, judgment)

    def _template(self, batch: LinkBatch, share: float, now: datetime) -> Lead:
        """What all links of the page inherit."""
        parent, score = batch.parent, batch.score
        if score is None:
            weight = self.topic.site_weight(host_of(parent.url))
            score = page_score(math.sqrt(share), timeliness(None, now), weight)
        return Lead(
            "",
            parent_score=score,
            parent=parent.url,
            seed=parent.seed,
            depth=parent.depth + 1,
            misses=0 if parent.role is Role.SEED else parent.misses + 1,
        )

    def _lead(self, candidate: _Candidate, template: Lead) -> Lead:
        link = candidate.link
        return Lead(
            link.url,
            candidate.role,
            (link.context or link.anchor)[:200],
            template.parent_score,
            site_weight=self.topic.site_weight(candidate.host),
            terms=[*candidate.judgment.watched, *candidate.judgment.terms],
            published=candidate.published.isoformat() if candidate.published else None,
            parent=template.parent,
            seed=template.seed,
            depth=template.depth,
            # There are only so many weighted sites, so starting afresh at each cannot go on for ever.
            misses=0 if candidate.role is Role.HOME and self._is_weighted(candidate.host) else template.misses,
        )

    def _is_weighted(self, host: str) -> bool:
        return host in self.topic.sites or host.removeprefix("www.") in self.topic.sites

    def _gain(self, candidate: _Candidate, nearby: float, batch: LinkBatch, shares: Shares, *, listed: bool) -> float:
        url, judgment = candidate.link.url, candidate.judgment
        if judgment.watched or (listed and batch.parent.trusted):
            return 1.0
        if candidate.role is Role.HOME:
            return _list_gain(max(3 * USUAL_SHARE, judgment.relevance**2))
        folder = folder_of(url)
        in_folder = shares.estimate((candidate.host, folder), USUAL_SHARE, 5) if folder else USUAL_SHARE
        if candidate.role is Role.CHANNEL:
            by_name = shares.estimate(candidate.link.anchor, max(USUAL_SHARE, judgment.relevance**2), 30)
            gain = _list_gain(max(by_name, in_folder) * (1 if batch.score is None else 0.3))
            return gain * shares.estimate(("lists", candidate.host, pattern_of(url)), 1, 3)
        expected = 0.5 if listed and batch.searched else max(nearby, in_folder, 0.1 if batch.on_topic else 0)
        chance = _revised(judgment.relevance, expected) if candidate.role is Role.HEADLINE else expected
        return chance * (1 if candidate.published else UNDATED_CURRENT)

    def _reason(
        self, lead: Lead, candidate: _Candidate, now: datetime, shares: Shares, *, chosen: bool
    ) -> Reason | None:
        judgment = candidate.judgment
        reason = reason_by_form(candidate.link, lead.role)
        if reason and not (reason is Reason.OFF_TOPIC and judgment.relevant):
            return reason
        if judgment.excluded:
            return Reason.EXCLUDED
        if self._stale(candidate.published, now):
            return Reason.STALE
        if lead.misses > MOST_MISSES or lead.depth > MOST_DEPTH:
            return Reason.TOO_FAR
        if lead.trusted or judgment.watched or chosen or (lead.source and not lead.anchor):
            return None
        if not (self._in_scope(lead) or (judgment.relevant and lead.role is Role.HEADLINE)):
            return Reason.OUT_OF_SCOPE
        if lead.role in HUBS:
            return Reason.TRAP if self._one_too_many(lead, shares) else None
        if lead.anchor_relevance**2 < HOPELESS:
            return Reason.OFF_TOPIC
        promising = lead.role is Role.BARE and lead.anchor_relevance >= 0.4
        return None if promising or lead.score > self.topic.gamma else Reason.LOW_SCORE

    def _in_scope(self, lead: Lead) -> bool:
        domain = domain_of(host_of(lead.url))
        return domain in self._domains or domain == domain_of(host_of(lead.seed))

    def _one_too_many(self, lead: Lead, shares: Shares) -> bool:
        pattern = ("queued", host_of(lead.url), pattern_of(lead.url))
        shares.add(pattern, 0)
        return shares.seen(pattern) > MOST_OF_A_PATTERN

    def _stale(self, published: datetime | None, now: datetime) -> bool:
        return is_stale(published, now, self.topic)

    def _next_page(self, batch: LinkBatch, template: Lead, now: datetime) -> Iterator[Lead]:
        if not batch.next_page:
            return
        parent, records = batch.parent, batch.records
        hits = sum(self.topic.judge_anchor(record.title).relevant for record in records)
        share = 1.0 if parent.trusted else (hits + 40 * USUAL_SHARE) / (len(records) + 40)
        dates = [date for date in map(_date_of, records) if date]
        dated = 2 * len(dates) > len(records)
        lead = replace(template, url=batch.next_page, role=Role.PAGER, depth=parent.depth, turns=parent.turns + 1)
        lead.source, lead.trusted, lead.site_weight = parent.source, parent.trusted, parent.site_weight
        lead.anchor_relevance = math.sqrt(_list_gain(share * (1 if dated else 0.8**lead.turns)))
        if dated:
            lead.misses = min(lead.misses, parent.misses)  # Its dates will end this list.
        if dated and self._has_turned_stale(dates, now):
            lead.reason = Reason.STALE
        elif lead.misses > MOST_MISSES or lead.turns > MOST_TURNS:
            lead.reason = Reason.TOO_FAR
        elif not self._in_scope(lead):
            lead.reason = Reason.OUT_OF_SCOPE
        yield lead

    def _has_turned_stale(self, dates: Sequence[datetime], now: datetime) -> bool:
        """A list that runs from new to old has once its last record is; any other, once most are."""
        stale = [self._stale(date, now) for date in dates]
        return stale[-1] if dates[-1] == min(dates[len(dates) // 2 :]) else 2 * sum(stale) > len(stale)


def _mark(link: Link, batch: LinkBatch) -> int:
    return hash((link.url, link.anchor, link.context, link.published, batch.score is None, batch.parent.trusted))


def _date_of(record: Record) -> datetime | None:
    return record.published or date_in_url(record.url)


def _list_gain(share: float) -> float:
    return RECORDS * share / (1 + RECORDS * share)


def _revised(relevance: float, expected: float) -> float:
    """Bayes' rule: a headline's chance where this share of headlines is on topic."""
    on = relevance * expected / JUDGED_SHARE
    return on / (on + (1 - relevance) * (1 - expected) / (1 - JUDGED_SHARE))


def _neighbourhoods(candidates: Sequence[_Candidate]) -> Iterator[float]:
    """For each link, the share of on-topic headlines around it."""
    marks = [candidate.judgment.relevant if candidate.role is Role.HEADLINE else None for candidate in candidates]
    for place in range(len(marks)):
        around = marks[max(place - NEIGHBOURS, 0) : place] + marks[place + 1 : place + 1 + NEIGHBOURS]
        hits = around.count(True)
        yield (max(hits - 0.8, 0) + 2 * USUAL_SHARE) / (hits + around.count(False) + 2)
