"""The figures and charts that open a report."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from opinion.analysis.days import daily_counts
from opinion.analysis.events import Event
from opinion.analysis.labels import label
from opinion.delivery.charts import Chart
from opinion.delivery.drafts import Draft
from opinion.delivery.entries import term_name
from opinion.delivery.wording import say
from opinion.store.base import Store
from opinion.topics.topic import Topic

_SENTIMENT_COLOURS = {"negative": "#C0504D", "neutral": "#A6B1BD", "positive": "#4F9D69"}
_BARS = 8
_DAYS_OF_AN_EVENT = 60


@dataclass(frozen=True)
class Overview:
    sentences: list[str]
    charts: list[Chart]


def period_overview(store: Store, topic: Topic, draft: Draft) -> Overview:
    """The chart of days always shows a week, so that a single day is seen against the others."""
    language, until = draft.language, draft.period()[1]
    fortnight = daily_counts(store, topic.name, until - timedelta(days=13), until)
    week, days, before = fortnight[-7:], fortnight[-draft.days :], fortnight[-2 * draft.days : -draft.days]
    if not (documents := sum(day.documents for day in days)):
        return Overview([say(language, "empty_period")], [])
    sentences = [
        say(language, "totals", documents=documents, stories=sum(day.stories for day in days)),
        say(language, "negative_share", share=sum(day.sentiments["negative"] for day in days) / documents),
        say(language, "before", documents=sum(day.documents for day in before)),
    ]
    volume = Chart(
        say(language, "sentiment_chart"),
        [f"{day.day:%m-%d}" for day in week],
        {label(name, language): [day.sentiments[name] for day in week] for name in _SENTIMENT_COLOURS},
        list(_SENTIMENT_COLOURS.values()),
    )
    sections = sum((Counter(day.sections) for day in days), Counter[str]())
    named = {term_name(topic, name, language): count for name, count in sections.items()}
    return Overview(sentences, [volume, *_largest(say(language, "section_chart"), named)])


def event_overview(event: Event, language: str) -> Overview:
    sentences = [
        say(language, "event_totals", documents=event.documents, stories=event.stories, sites=len(event.sites)),
        say(language, "negative_share", share=event.sentiments.get("negative", 0) / max(event.documents, 1)),
    ]
    first, last = (date.fromisoformat(end(event.timeline)) for end in (min, max))
    days = [last - timedelta(days=back) for back in reversed(range(min((last - first).days + 1, _DAYS_OF_AN_EVENT)))]
    title = say(language, "volume_chart")
    volume = Chart(title, [f"{day:%m-%d}" for day in days], {title: [event.timeline.get(str(day), 0) for day in days]})
    return Overview(sentences, [volume, *_largest(say(language, "site_chart"), event.sites)])


def _largest(title: str, counts: Mapping[str, int]) -> Sequence[Chart]:
    bars = {name: count for name, count in Counter(counts).most_common(_BARS) if name}
    return [Chart(title, list(bars), {title: list(bars.values())}, horizontal=True)] if bars else []
