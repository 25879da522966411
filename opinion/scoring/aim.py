"""Score a page's links, and say which are not worth a fetch."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime

from opinion.model import Document, Link, Reason
from opinion.scoring import gain
from opinion.scoring.experience import Recent
from opinion.scoring.leads import HUBS, Lead, LinkBatch, Role
from opinion.scoring.page import is_stale, page_score
from opinion.scoring.paging import dates_of, gain_of_next_page, has_turned_stale
from opinion.scoring.promise import Candidate, Promise
from opinion.scoring.roles import is_headline, pattern_of, reason_by_form, role_of
from opinion.text.dates import date_in_url
from opinion.topics.topic import Topic
from opinion.urls import domain_of, host_of

MOST_MISSES = 4
MOST_DEPTH = 30
MOST_TURNS = 200
MOST_OF_A_PATTERN, MOST_NAMED = 60, 300  # Channels whose addresses differ only in numbers or parameters.
_MOST_MET = 100_000
HOPELESS = gain.anchor_relevance(0.002)
PROMISING = gain.anchor_relevance(0.15)


class Aim:
    """One worker's scorer. Without learning, a page's links get the same scores whatever came before."""

    def __init__(self, topic: Topic, seeds: Iterable[str], *, learning: bool = True) -> None:
        self.topic = topic
        self.learning = learning
        self._domains = {domain_of(host) for host in (*map(host_of, seeds), *topic.sites)}
        self._promise = Promise()
        self._patterns: Recent[dict[str, str]] = Recent(20_000)
        self._met: set[int] = set()  # Hashes of links, each with all that was said of it.

    def forget_links(self) -> None:
        self._met.clear()

    @property
    def met(self) -> set[int] | None:
        """`read_links` may keep its own hashes here, to pass over a known sidebar before it reads the rows."""
        return self._met if self.learning else None

    def learn(self, lead: Lead, *, useful: bool) -> None:
        self._promise.learn(lead, useful=useful)

    def learn_document(self, lead: Lead, document: Document, now: datetime) -> None:
        self.learn(lead, useful=lead.role not in HUBS)
        current = not is_stale(document.published, now, self.topic)
        self._promise.learn_headline(document.title, on_topic=document.relevance >= 0.5, current=current)

    def leads(self, batch: LinkBatch, now: datetime) -> list[Lead]:
        """The links that are new to this worker, each with its score and, if it is to be discarded, the reason."""
        if len(self._met) > _MOST_MET:
            self.forget_links()
        promise = self._promise if self.learning else Promise()
        candidates = list(self._candidates(batch, now))
        marks = [candidate.judgment.relevant if candidate.role is Role.HEADLINE else None for candidate in candidates]
        headlines = [candidate for candidate in candidates if candidate.role is Role.HEADLINE]
        promise.read(batch, headlines)
        family, listed = self._family(batch, headlines), {record.url for record in batch.records}
        leads = []
        for candidate, nearby in zip(candidates, gain.neighbourhoods(marks), strict=True):
            lead, is_listed = self._lead(candidate, family), candidate.link.url in listed
            if is_listed:
                lead.source, lead.trusted = batch.parent.source, batch.parent.trusted
            lead.anchor_relevance = gain.anchor_relevance(promise.of(candidate, nearby, batch, listed=is_listed))
            lead.reason = self._reason(lead, candidate, batch, listed=is_listed)
            if self.learning and lead.reason is not Reason.TOO_FAR:
                self._met.add(_mark(candidate.link, batch))
            leads.append(lead)
        return [*leads, self._pager(batch, batch.next_page, family, now)] if batch.next_page else leads

    def request(self, link: Link, parent: Lead | None, priority: int) -> Lead:
        """A spider's own request. Its author has chosen the scope, so only an anchor can discard it."""
        weight = self.topic.site_weight(host_of(link.url))
        lead = Lead(link.url, Role.REQUEST, link.anchor, site_weight=weight, seed=link.url)
        if parent:
            lead.parent, lead.parent_score, lead.seed = parent.url, parent.score, parent.seed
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
        if not lead.request and is_stale(lead.date or date_in_url(lead.url), now, self.topic):
            lead.reason = Reason.STALE
        elif lead.role in HUBS and not self._in_scope(lead):
            lead.reason = Reason.OUT_OF_SCOPE
        return lead

    def _candidates(self, batch: LinkBatch, now: datetime) -> Iterator[Candidate]:
        links = {link.url: link for link in batch.links}
        given = {record.url: record for record in batch.records if record.url not in links}  # As a feed's are.
        for record in batch.records:
            if record.url in given or (record.published and not links[record.url].published):
                links[record.url] = Link(record.url, record.title, published=record.published)
        links.pop(batch.next_page or "", None)
        for link in links.values():
            if _mark(link, batch) in self._met:  # Menus and sidebars say nothing new the second time.
                continue
            published = link.published or date_in_url(link.url)
            role = role_of(link, published)
            judgment = self.topic.judge_anchor(f"{link.anchor} {link.context}" if link.context else link.anchor)
            if link.url in given:
                record = given[link.url]
                role = Role.HEADLINE if record.title else Role.BARE
                if record.summary and not judgment.relevant:
                    judgment = self.topic.judge(record.title, record.summary)
            yield Candidate(link, role, host_of(link.url), published, judgment, is_stale(published, now, self.topic))

    def _family(self, batch: LinkBatch, headlines: list[Candidate]) -> Lead:
        """What all links of the page inherit."""
        parent, score = batch.parent, batch.score
        hits = [candidate for candidate in headlines if candidate.judgment.relevant]
        paid_off = batch.on_topic or parent.role is Role.SEED
        if score is None:  # A list is as relevant as its headlines, and as current as the moment it is read.
            relevance = gain.anchor_relevance(gain.list_gain(gain.expected_share(len(hits), len(headlines))))
            score = page_score(relevance, 1, self.topic.site_weight(host_of(parent.url)))
            paid_off |= any(not hit.stale for hit in hits)
        misses = 0 if paid_off else parent.misses + 1
        return Lead("", parent_score=score, parent=parent.url, seed=parent.seed, depth=parent.depth + 1, misses=misses)

    def _lead(self, candidate: Candidate, family: Lead) -> Lead:
        link, host, sites = candidate.link, candidate.host, self.topic.sites
        # There are only so many weighted sites, so starting afresh at each cannot go on for ever.
        afresh = candidate.role is Role.HOME and (host in sites or host.removeprefix("www.") in sites)
        return Lead(
            link.url,
            candidate.role,
            (link.context or link.anchor)[:200],
            family.parent_score,
            site_weight=self.topic.site_weight(host),
            terms=[*candidate.judgment.watched, *candidate.judgment.terms],
            published=candidate.published.isoformat() if candidate.published else None,
            parent=family.parent,
            seed=family.seed,
            depth=family.depth,
            misses=0 if afresh else family.misses,
        )

    def _reason(self, lead: Lead, candidate: Candidate, batch: LinkBatch, *, listed: bool) -> Reason | None:
        judgment, searched = candidate.judgment, listed and batch.searched
        reason = reason_by_form(candidate.link, lead.role)
        wanted = listed and lead.role is Role.HEADLINE and (lead.trusted or judgment.relevant)
        if reason and not wanted and not (reason is Reason.OFF_TOPIC and judgment.relevant):
            return reason
        if judgment.excluded:
            return Reason.EXCLUDED
        if candidate.stale:
            return Reason.STALE
        if lead.misses > MOST_MISSES or lead.depth > MOST_DEPTH:
            return Reason.TOO_FAR
        if lead.trusted or judgment.watched or searched or (lead.source and lead.role is Role.BARE):
            return None
        if not (self._in_scope(lead, batch) or (judgment.relevant and lead.role is Role.HEADLINE)):
            return Reason.OUT_OF_SCOPE
        if lead.role in HUBS:
            return Reason.TRAP if self._one_too_many(lead) and not judgment.relevant else None
        from_off_topic_document = batch.score is not None and not batch.on_topic
        if (lead.anchor_relevance < HOPELESS or from_off_topic_document) and not judgment.relevant:
            return Reason.OFF_TOPIC
        promising = lead.role is Role.BARE and lead.anchor_relevance >= PROMISING
        return None if promising or lead.score > self.topic.gamma else Reason.LOW_SCORE

    def _in_scope(self, lead: Lead, batch: LinkBatch | None = None) -> bool:
        """A list that was itself in scope vouches for its own domain, which matters once a source has moved."""
        vouches = batch and batch.parent.role in (Role.SEED, *HUBS) and not batch.searched
        known = (lead.seed, batch.parent.url) if batch and vouches else (lead.seed,)
        domain = domain_of(host_of(lead.url))
        return domain in self._domains or any(domain == domain_of(host_of(url)) for url in known)

    def _one_too_many(self, lead: Lead) -> bool:
        """Filters and calendars repeat a few words, or bear numbers; real channels each have a name of their own."""
        host, pattern = host_of(lead.url), pattern_of(lead.url)
        key = domain_of(host) if lead.role is Role.HOME else host, pattern
        self._patterns.put(key, names := self._patterns.get(key) or {})
        is_named = lead.anchor.isalpha() and lead.anchor not in names.values()
        if len(names) < (MOST_NAMED if is_named else MOST_OF_A_PATTERN):
            names[lead.url] = lead.anchor
        return lead.url not in names

    def _pager(self, batch: LinkBatch, url: str, family: Lead, now: datetime) -> Lead:
        parent, dates = batch.parent, dates_of(batch.records)
        lead = replace(family, url=url, role=Role.PAGER, depth=parent.depth, turns=parent.turns + 1)
        lead.source, lead.trusted, lead.site_weight = parent.source, parent.trusted, parent.site_weight
        lead.rule = batch.rule
        lead.anchor_relevance = gain.anchor_relevance(gain_of_next_page(batch, dates, now, self.topic))
        lead.dry_turns = parent.dry_turns + 1 if family.misses and not dates else 0  # Dates end a list by themselves.
        lead.misses = min(family.misses, parent.misses)
        if dates and has_turned_stale(dates, now, self.topic):
            lead.reason = Reason.STALE
        elif not (parent.source or any(is_headline(record.title) for record in batch.records)):
            lead.reason = Reason.TRAP  # Pages of filters or dates, and not of news.
        elif lead.dry_turns > MOST_MISSES or lead.turns > MOST_TURNS:
            lead.reason = Reason.TOO_FAR
        elif not self._in_scope(lead, batch):
            lead.reason = Reason.OUT_OF_SCOPE
        return lead


def _mark(link: Link, batch: LinkBatch) -> int:
    return hash((link.url, link.anchor, link.context, link.published, batch.score is None, batch.parent.trusted))
