"""Stored documents and failing sources, as entries of a message."""

from datetime import datetime, timedelta

from opinion.config import Config
from opinion.delivery.links import source_url
from opinion.delivery.message import Entry, one_line, opening
from opinion.delivery.timetable import local_time
from opinion.delivery.wording import say
from opinion.sources.health import source_health
from opinion.store.base import Row, Store, moment
from opinion.topics.topic import Topic
from opinion.urls import canonical, web_url

DOCUMENT_FIELDS = ("topic", "title", "body", "url", "site", "published", "time", "event", "copies")
_OVERDUE = timedelta(hours=1)


def headline(title: str | None, body: str = "") -> str:
    """A post has no title, so its first words stand in."""
    return one_line(title or "", 120) or one_line(body[:500], 50) or "…"


def topic_title(topic: Topic, language: str) -> str:
    return one_line((language == "en" and topic.title_en) or topic.title or topic.name, 40)


def term_name(topic: Topic, name: str, language: str) -> str:
    """A section or other term of the ontology, in the reader's language."""
    term = topic.ontology.terms.get(name)
    return (language == "en" and term and term.english) or name


def facts(*items: str | None) -> str:
    return one_line(" · ".join(filter(None, items)), 200)


def document_entry(config: Config, row: Row, language: str, zone: str) -> Entry:
    published = local_time(moment(row["time"]), zone) if row.get("published") else None
    reprints = (row.get("copies") or 1) - 1
    return Entry(
        headline(row.get("title"), row["body"]),
        source_url(config, row.get("url"), row["key"]),
        opening(row["body"]),
        facts(row.get("site"), published, say(language, "reprints", count=reprints) if reprints else None),
        covers=(row["key"],),
    )


def never_polled(store: Store, topic: Topic, now: datetime) -> bool:
    return {health.state for health in source_health(store, topic, now)} - {"off"} == {"new"}


def failing_sources(store: Store, topic: Topic, language: str, zone: str, now: datetime) -> list[Entry]:
    """A source that nothing polls any more is as blind as a broken one. A URL's login and query stay out."""
    entries = []
    for health in source_health(store, topic, now):
        overdue = health.state != "off" and health.next_check is not None and health.next_check < now - _OVERDUE
        if health.broken or overdue:
            succeeded = health.succeeded and say(language, "last_success", time=local_time(health.succeeded, zone))
            entries.append(
                Entry(
                    one_line(canonical(health.name).partition("?")[0] if web_url(health.name) else health.name, 80),
                    facts=facts(
                        succeeded or say(language, "never_read"),
                        say(language, f"trouble_{health.trouble}") if health.broken else say(language, "overdue"),
                    ),
                    group=say(language, "failed_sources"),
                    minor=True,
                )
            )
    return entries
