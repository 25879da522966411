"""A page's score, and whether it is kept."""

from datetime import datetime, timedelta

from opinion.model import Document, Judgment, Reason
from opinion.topics.topic import Topic
from opinion.urls import host_of

PAGE_WEIGHTS = {"relevance": 0.6, "timeliness": 0.2, "site weight": 0.2}
UNDATED = 0.5
_YEAR = timedelta(days=365)
_CLOCK_ERROR = timedelta(days=1)


def timeliness(published: datetime | None, now: datetime) -> float:
    """1 for today, falling to 0 in a year. A date in the future says as little as none."""
    if published is None or published - now > _CLOCK_ERROR:
        return UNDATED
    return min(1.0, max(0.0, 1 - (now - published) / _YEAR))


def is_stale(published: datetime | None, now: datetime, topic: Topic) -> bool:
    return published is not None and published - now <= _CLOCK_ERROR and timeliness(published, now) <= topic.alpha


def page_score(relevance: float, timeliness: float, site_weight: float) -> float:
    of_relevance, of_timeliness, of_site = PAGE_WEIGHTS.values()
    return of_relevance * relevance + of_timeliness * timeliness + of_site * site_weight


def score_document(document: Document, topic: Topic, now: datetime) -> Judgment:
    """Fill in the document's score, its parts and the terms behind it."""
    judgment = topic.judge(document.title, document.body)
    document.relevance = judgment.relevance
    document.timeliness = timeliness(document.published, now)
    document.site_weight = topic.site_weight(host_of(document.url or "") or document.site)
    document.score = page_score(document.relevance, document.timeliness, document.site_weight)
    document.terms = judgment.terms
    document.watched = list(judgment.watched)
    return judgment


def reason_to_filter(document: Document, judgment: Judgment, topic: Topic) -> Reason | None:
    """Why a scored document is not kept. Time and site rank pages; they never put one on topic."""
    wanted = document.trusted or bool(judgment.watched)
    if judgment.excluded:
        return Reason.EXCLUDED
    if not (judgment.relevant or wanted):
        return Reason.OFF_TOPIC
    undated = document.published is None or (
        document.timeliness == UNDATED and document.published > document.first_seen
    )
    if not undated and document.timeliness <= topic.alpha:
        return Reason.STALE
    return None if wanted or document.score > topic.beta else Reason.LOW_SCORE
