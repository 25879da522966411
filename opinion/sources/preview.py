"""Trying a source without remembering anything of it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from opinion.config import Config
from opinion.extraction.page import Page
from opinion.model import Clock, Record
from opinion.sources.client import Client
from opinion.sources.feed import advertised_feeds
from opinion.sources.forms import find_search_form
from opinion.sources.health import staleness
from opinion.sources.lists import declare
from opinion.sources.poll import attempt
from opinion.sources.protocol import Found
from opinion.sources.snapshot import identity, times_of
from opinion.sources.state import state_of
from opinion.sources.trouble import Trouble
from opinion.sources.visit import Visit
from opinion.store.base import Store
from opinion.topics.source import Source
from opinion.topics.topic import Topic


@dataclass(frozen=True)
class Preview:
    source: Source
    records: list[Record]
    page: Page | None
    feeds: list[str]  # Those that the page advertises.
    error: str | None
    trouble: Trouble | None
    warning: str | None  # It can be read, but looks abandoned.
    title: str

    @property
    def newest(self) -> datetime | None:
        return max((record.published for record in self.records if record.published), default=None)


def try_source(
    source: Source, topic: Topic, store: Store, config: Config, clock: Clock, allow: Iterable[str] = ()
) -> Preview:
    """Read its first page. `allow` holds the URLs whose host and port may be private."""
    visit = Visit(source, topic, store, config, clock, state_of(source, topic.name), trial=True)
    found: list[Found] = []
    with Client(config, allow) as client:
        failure = client.drive(attempt(visit), found.append)
    records = [record for part in found for record in part.records] or visit.backlog
    page = next((part.page for part in found if part.page), None)
    return Preview(
        source.model_copy(update={"kind": visit.kind or source.kind}),
        records,
        page,
        advertised_feeds(visit, page) if page else [],
        str(failure) if failure else None,
        failure.trouble if failure else None,
        staleness(sorted(times_of(records), reverse=True), clock().timestamp()) if visit.state.has_rhythm else None,
        visit.title,
    )


def preview(url: str, topic: Topic, store: Store, config: Config, clock: Clock, allow: Iterable[str] = ()) -> Preview:
    return work_out(declare(url=url), topic, store, config, clock, allow)


def work_out(
    source: Source, topic: Topic, store: Store, config: Config, clock: Clock, allow: Iterable[str] = ()
) -> Preview:
    """Settle the kind and name of a source that leaves them open."""
    allow = list(allow)

    def tried(**changes: object) -> Preview:
        return try_source(source.model_copy(update=changes), topic, store, config, clock, allow)

    best = tried()
    if source.kind == "auto" and (page := best.page) and not source.render:
        feeds = (tried(url=url) for url in best.feeds[:2])
        if feed := next((feed for feed in feeds if _can_replace(feed, best.records)), None):
            best = replace(feed, feeds=best.feeds)
        elif best.error and find_search_form(page) and not (form := tried(kind="form")).error:
            best = form
        elif not best.error and not best.records:
            best = replace(best, error="it is a single article. Give the page that lists it, or set its kind to page")
    return replace(best, source=best.source.model_copy(update={"name": _name(source, best, topic)}))


def _can_replace(feed: Preview, listed: Sequence[Record]) -> bool:
    """A column's page often advertises the feed of the whole site, or one that is no longer kept up."""
    if feed.error or feed.warning or not feed.records:
        return False
    in_feed = {identity(record.url) for record in feed.records}
    return sum(identity(record.url) in in_feed for record in listed) * 2 >= min(len(listed), len(in_feed))


def _name(given: Source, found: Preview, topic: Topic) -> str:
    if given.name != given.url:
        return given.name
    names = {source.url: source.name for source in topic.sources}
    title = re.sub(r"\s*[-_|]+\s*$", "", found.title[:60])
    is_free = title and title not in {source.name for source in topic.sources}
    return names.get(found.source.url) or (title if is_free else found.source.url)
