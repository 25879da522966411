"""The JSON API. docs/api.md describes it."""

from datetime import timedelta
from typing import Any

import orjson
from flask import Blueprint, Response, abort, current_app, request

from opinion.analysis.alerts import alerts_since
from opinion.analysis.days import daily_counts
from opinion.analysis.events import event_stories, top_events
from opinion.sources.health import source_health
from opinion.store.base import Row
from opinion.store.stories import story_copies
from opinion.store.topics import current_topic, enabled_topics
from opinion.web.crawl import explain_url
from opinion.web.documents import apply_mark, find_document
from opinion.web.events import find_event
from opinion.web.paging import PAGE_SIZE, Pager, whole_number
from opinion.web.stories import find_stories
from opinion.web.visit import visit

blueprint = Blueprint("api", __name__, url_prefix="/api/v1")

MOST_PER_PAGE = 200
MOST_DAYS = 366
MOST_JSON_BYTES = 500  # Too few to nest deeper than the parser can go.
_DOCUMENT_FIELDS = (
    *("key", "id", "url", "title", "body", "published", "site", "source", "kind", "reposts", "comments", "likes"),
    *("story", "copies", "event", "section", "sentiment", "genre", "places", "watched"),
    *("relevance", "score", "terms", "hidden"),
)
_HEALTH_FIELDS = ("name", "state", "trouble", "detail", "records", "newest", "checked", "succeeded", "next_check")


@blueprint.get("/")
def index() -> Response:
    """This list."""
    endpoints = {}
    for rule in current_app.url_map.iter_rules():
        if rule.endpoint.startswith("api."):
            method = "POST" if "POST" in (rule.methods or ()) else "GET"
            endpoints[f"{method} {rule}"] = current_app.view_functions[rule.endpoint].__doc__
    return _json(endpoints=endpoints)


@blueprint.get("/topics")
def topics() -> Response:
    """Every topic, with its sections."""
    enabled = enabled_topics(visit.store, visit.config)
    loaded = (current_topic(visit.store, name, visit.config) for name in visit.topic_names)
    return _json(
        topics=[
            {"name": topic.name, "title": topic.title, "title_en": topic.title_en, "enabled": topic.name in enabled}
            | {"sections": [section.name for section in topic.sections]}
            for topic in loaded
        ]
    )


@blueprint.get("/stories")
def stories() -> Response:
    """Search and filter stories: topic, q, section, sentiment, genre, place, site, since, until, order, page, limit."""
    pager = _pager()
    found = find_stories(pager.limit, pager.skip)
    return _json(stories=[_document(row) for row in pager.cut(found.rows)], more=pager.more, reached=found.reached)


@blueprint.get("/documents/<key>")
def document(key: str) -> Response:
    """One document, with the copies of its story."""
    row = find_document(key)
    return _json(document=_document(row), copies=[_document(copy) for copy in story_copies(visit.store, row["story"])])


@blueprint.post("/documents/<key>/mark")
def mark(key: str) -> Response:
    """Mark a document: {"relevant": true} or {"relevant": false}."""
    body = request.get_json(silent=True) if len(request.data) <= MOST_JSON_BYTES else None
    if not isinstance(body, dict) or not isinstance(body.get("relevant"), bool):
        abort(400, 'Send {"relevant": true} or {"relevant": false}.')
    apply_mark(key, body["relevant"])
    return document(key)


@blueprint.get("/events")
def events() -> Response:
    """The period's events, best first: topic, days, section, page, limit."""
    pager, section = _pager(), request.args.get("section") or None
    since = visit.now - _period(1)
    found = top_events(
        visit.store, visit.topic_name, since, visit.now, limit=pager.limit, skip=pager.skip, section=section
    )
    return _json(events=pager.cut(found), more=pager.more)


@blueprint.get("/events/<key>")
def event(key: str) -> Response:
    """One event, with its stories, oldest first: page, limit."""
    found, pager = find_event(key), _pager()
    rows = pager.cut(event_stories(visit.store, found.id, limit=pager.limit, skip=pager.skip))
    return _json(event=found, stories=[_document(row) for row in rows], more=pager.more)


@blueprint.get("/alerts")
def alerts() -> Response:
    """The period's alerts, newest first: topic, days, page, limit."""
    pager = _pager()
    found = alerts_since(visit.store, visit.topic_name, visit.now - _period(1), limit=pager.skip + pager.limit)
    return _json(alerts=pager.cut(found[pager.skip :]), more=pager.more)


@blueprint.get("/days")
def days() -> Response:
    """Volume, sentiment and sections for each day: topic, days."""
    since = visit.now - _period(14) + timedelta(days=1)
    return _json(days=daily_counts(visit.store, visit.topic_name, since, visit.now))


@blueprint.get("/sources")
def sources() -> Response:
    """The health of each source: topic."""
    health = source_health(visit.store, visit.topic, visit.now)
    return _json(
        sources=[{"url": row.source.url} | {name: getattr(row, name) for name in _HEALTH_FIELDS} for row in health]
    )


@blueprint.get("/queues")
def queues() -> Response:
    """How many URLs are in each of the five states: topic."""
    return _json(queues={state.value: count for state, count in visit.frontier().counts(visit.topic_name).items()})


@blueprint.get("/explain")
def explain() -> Response:
    """Why a URL was stored, discarded or failed: topic, url."""
    return _json(explanation=explain_url())


def _pager() -> Pager:
    return Pager(whole_number("limit", PAGE_SIZE, MOST_PER_PAGE))


def _period(default: int) -> timedelta:
    return timedelta(days=whole_number("days", default, MOST_DAYS))


def _document(row: Row) -> Row:
    return {name: row.get(name) for name in _DOCUMENT_FIELDS}


def _json(**fields: Any) -> Response:
    return Response(
        orjson.dumps(fields, default=lambda named_tuple: named_tuple._asdict()), mimetype="application/json"
    )
