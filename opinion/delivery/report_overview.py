"""The figures and charts that open a report."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from math import inf

from opinion.analysis.days import Day, daily_counts
from opinion.analysis.events import Event
from opinion.analysis.labels import label
from opinion.delivery.charts import Chart
from opinion.delivery.drafts import Draft
from opinion.delivery.entries import term_name
from opinion.delivery.wording import say
from opinion.store.base import Range, Store, Where
from opinion.store.schema.documents import DOCUMENTS
from opinion.topics.topic import Topic

_SENTIMENT_COLOURS = {"negative": "#C0504D", "neutral": "#A6B1BD", "positive": "#4F9D69"}
_BARS = 8
_DAYS_OF_AN_EVENT = 60
_COLUMNS = ((62, "day", "%m-%d"), (3 * 366, "month", "%Y-%m"), (inf, "year", "%Y"))  # By the most days that each suits.


@dataclass(frozen=True)
class Overview:
    sentences: list[str]
    charts: list[Chart]


def period_overview(store: Store, topic: Topic, draft: Draft) -> Overview:
    """The chart shows at least a week, so that a single day is seen against the others."""
    language, (since, until) = draft.language, draft.period()
    charted = max(draft.days, 7)
    counts = daily_counts(store, topic.name, until - timedelta(days=2 * charted - 1), until)
    days, before = counts[-draft.days :], counts[-2 * draft.days : -draft.days]
    period = Range(since.timestamp(), until.timestamp())
    unlabelled: Where = {"topic": topic.name, "pending": True, "time": period, "sentiment": None, "hidden": False}
    caveats = [say(language, "uncounted", count=count)] if (count := store.count(DOCUMENTS, unlabelled)) else []
    if not (documents := sum(day.documents for day in days)):
        return Overview(caveats or [say(language, "empty_period")], [])
    sentences = [
        say(language, "totals", documents=documents, stories=sum(day.stories for day in days)),
        say(language, "negative_share", share=sum(day.sentiments["negative"] for day in days) / documents),
        say(language, "before", documents=sum(day.documents for day in before)),
        *caveats,
    ]
    sections = sum((Counter(day.sections) for day in days), Counter[str]())
    named = {term_name(topic, name, language): count for name, count in sections.items()}
    return Overview(sentences, [_volume(counts[-charted:], language), *_largest(say(language, "section_chart"), named)])


def _volume(days: Sequence[Day], language: str) -> Chart:
    """Documents by sentiment, with a column for each day, month or year."""
    unit, pattern = next((unit, pattern) for most, unit, pattern in _COLUMNS if len(days) <= most)
    columns: dict[str, Counter[str]] = defaultdict(Counter)
    for day in days:
        columns[day.day.strftime(pattern)].update(day.sentiments)
    series = {label(name, language): [column[name] for column in columns.values()] for name in _SENTIMENT_COLOURS}
    return Chart(say(language, f"sentiment_by_{unit}"), list(columns), series, list(_SENTIMENT_COLOURS.values()))


def event_overview(event: Event, language: str) -> Overview:
    sentences = [
        say(language, "event_totals", documents=event.documents, stories=event.stories, sites=len(event.sites)),
        say(language, "negative_share", share=event.sentiments.get("negative", 0) / max(event.documents, 1)),
    ]
    title, days = say(language, "volume_chart"), event.volume(_DAYS_OF_AN_EVENT)
    volume = Chart(title, list(days), {title: list(days.values())})
    return Overview(sentences, [volume, *_largest(say(language, "site_chart"), event.sites)])


def _largest(title: str, counts: Mapping[str, int]) -> Sequence[Chart]:
    bars = {name: count for name, count in Counter(counts).most_common(_BARS) if name}
    return [Chart(title, list(bars), {title: list(bars.values())}, horizontal=True)] if bars else []
