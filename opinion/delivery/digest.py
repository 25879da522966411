"""A digest: every story since the last one, under new and continuing events."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime

from opinion.analysis.events import Event, get_events
from opinion.config import Config
from opinion.delivery.backlog import WEIGHED, Backlog, read_backlog
from opinion.delivery.entries import (
    DOCUMENT_FIELDS,
    document_entry,
    facts,
    failing_sources,
    never_polled,
    term_name,
    topic_title,
)
from opinion.delivery.links import page_url
from opinion.delivery.message import Entry, Message, one_line, opening
from opinion.delivery.subscribers import topic_titles
from opinion.delivery.subscription import Subscription
from opinion.delivery.timetable import local_time
from opinion.delivery.wording import listing, say, sentences
from opinion.store.base import Row, Store, moment
from opinion.store.schema.documents import DOCUMENTS
from opinion.store.topics import current_topic
from opinion.topics.topic import Topic


@dataclass(frozen=True)
class _Matter:
    """An event, with those of its stories that this digest tells."""

    event: Event | None
    stories: list[Row]
    new: bool


def write_digest(store: Store, config: Config, subscription: Subscription, now: datetime) -> tuple[Message, Row]:
    """The message, and the change to the subscription that its arrival earns."""
    language, zone = subscription.language, subscription.zone
    topics = {name: current_topic(store, name, config) for name in subscription.topics}
    backlog = read_backlog(store, subscription, now)
    matters = _matters(store, subscription, backlog, now)
    failing = [entry for topic in topics.values() for entry in failing_sources(store, topic, language, zone, now)]

    entries = []
    for name, topic in topics.items():
        for new, heading in ((True, "new_events"), (False, "continuing_events")):
            group = facts(topic_title(topic, language) if len(topics) > 1 else None, say(language, heading))
            for matter in matters:
                if matter.new == new and matter.stories[0]["topic"] == name:
                    entries += [replace(entry, group=group) for entry in _entries(config, topic, subscription, matter)]
    if backlog.left_over:
        more = say(language, "digest_more", count=backlog.left_over)
        page = page_url(config, topic=subscription.topics[0])
        entries.append(Entry(more, page, facts=say(language, "digest_more_note")))

    titles = topic_titles(store, config, subscription)
    subject = say(language, "digest_subject", topics=titles, time=local_time(now, zone))
    intro = _intro(subscription, backlog, matters, len(failing))
    if idle := [topic_title(topic, language) for topic in topics.values() if never_polled(store, topic, now)]:
        intro.append(say(language, "digest_idle", topics=one_line(listing(language, idle), 40)))
    message = Message("digest", language, subject, sentences(language, intro), (*entries, *failing))
    return message, {"last_digest": now.timestamp(), "stories_since": backlog.resume_at}


def _matters(store: Store, subscription: Subscription, backlog: Backlog, now: datetime) -> list[_Matter]:
    keys = backlog.documents
    rows = store.get_many(DOCUMENTS, keys, DOCUMENT_FIELDS)
    by_event = defaultdict(list)
    for key in filter(rows.__contains__, keys):
        by_event[rows[key].get("event") or key].append(rows[key])
    events = get_events(store, list(by_event), now)
    matters = []
    for key, stories in by_event.items():
        if (event := events.get(key)) is None:
            matters.append(_Matter(None, stories, new=True))
        else:
            stories.sort(key=lambda row: row["key"] != events[row["event"]].lead.key)
            matters.append(_Matter(event, stories, new=event.created.timestamp() > subscription.last_digest))
    return sorted(matters, key=lambda matter: -matter.event.rank.total if matter.event else 0)


def _entries(config: Config, topic: Topic, subscription: Subscription, matter: _Matter) -> list[Entry]:
    language = subscription.language
    head, *others = (document_entry(config, row, language, subscription.zone) for row in matter.stories)
    if event := matter.event:
        spread = say(language, "spread", documents=event.documents, sites=len(event.sites))
        head = replace(
            head,
            summary=opening(event.summary) if head.covers == (event.lead.key,) else head.summary,
            facts=facts(
                head.facts,
                event.section and term_name(topic, event.section, language),
                spread if event.stories > 1 else None,
            ),
            page=page_url(config, "events", event.id, topic=event.topic),
        )
    return [head, *(replace(entry, summary="", minor=True) for entry in others)]


def _intro(subscription: Subscription, backlog: Backlog, matters: list[_Matter], failing: int) -> list[str]:
    language = subscription.language
    since = local_time(moment(subscription.last_digest), subscription.zone)
    new, stories = sum(matter.new for matter in matters), sum(len(matter.stories) for matter in matters)
    counts = {"since": since, "new": new, "continuing": len(matters) - new, "stories": stories}
    notes = {
        "digest_blind": failing,
        "digest_flooded": WEIGHED if backlog.flooded else 0,
        "digest_alerted": backlog.sent_before,
        "digest_unanalysed": backlog.unanalysed,
    }
    said = [say(language, "digest_counts" if matters else "digest_empty", **counts)]
    return said + [say(language, phrase, count=count) for phrase, count in notes.items() if count]
