"""A draft, written out as an editable Word file in which each statement links to its source."""

from datetime import datetime
from functools import partial
from io import BytesIO

from opinion.analysis.events import Event, Mention, get_events
from opinion.analysis.labels import label
from opinion.config import Config
from opinion.delivery.charts import add_chart
from opinion.delivery.drafts import Draft, check_draft
from opinion.delivery.entries import (
    DOCUMENT_FIELDS,
    document_entry,
    facts,
    failing_sources,
    headline,
    term_name,
    topic_title,
)
from opinion.delivery.links import page_url, source_url
from opinion.delivery.message import one_line
from opinion.delivery.report_overview import event_overview, period_overview
from opinion.delivery.timetable import local_time
from opinion.delivery.word import add_cited, add_link, add_typed, blank_document
from opinion.delivery.wording import listing, say, sentences
from opinion.store.base import Range, Row, Store
from opinion.store.schema.documents import DOCUMENTS
from opinion.store.topics import current_topic
from opinion.topics.topic import Topic

MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
_ZONE = "Asia/Shanghai"


def report_filename(draft: Draft) -> str:
    return f"{draft.topic}-{draft.event or draft.first_day or draft.kind}-{draft.day}.docx"


def report_title(draft: Draft, topic: Topic) -> str:
    return one_line(draft.title) or say(draft.language, f"{draft.kind}_title", topic=topic_title(topic, draft.language))


def write_report(store: Store, config: Config, draft: Draft, now: datetime) -> bytes:
    check_draft(draft)
    file = BytesIO()
    report = _Report(store, config, draft, now)
    report.add_heading()
    report.add_overview()
    report.add_picks()
    report.add_failing_sources()
    report.document.save(file)
    return file.getvalue()


class _Report:
    def __init__(self, store: Store, config: Config, draft: Draft, now: datetime) -> None:
        self.store, self.config, self.draft, self.now = store, config, draft, now
        self.language = draft.language
        self.say = partial(say, draft.language)
        self.topic = current_topic(store, draft.topic, config)
        self.title = report_title(draft, self.topic)
        self.document = blank_document(self.title, draft.language, now)
        picked = [pick.key for pick in draft.picks if pick.kind == "event"]
        self.events = get_events(store, [*picked, *filter(None, [draft.event])], now)
        self.subject = self.events.get(draft.event or "")

    def add_heading(self) -> None:
        ends = (self.subject.first_time, self.subject.last_time) if self.subject else self.draft.period()
        first, last = (local_time(end, _ZONE, "%Y-%m-%d") for end in ends)
        period = first if first == last else self.say("period", first=first, last=last)
        self.document.add_paragraph(self.title, "Title")
        written = self.say("written", time=local_time(self.now, _ZONE, "%Y-%m-%d %H:%M"))
        self.document.add_paragraph(facts(period, written), "Facts")
        add_typed(self.document, self.draft.introduction, "Normal")

    def add_overview(self) -> None:
        if self.subject:
            overview, page = event_overview(self.subject, self.language), self._page(self.subject)
        elif self.draft.kind != "event":
            overview = period_overview(self.store, self.topic, self.draft)
            page = page_url(self.config, topic=self.topic.name)
        else:
            return
        self.document.add_heading(self.say("overview"))
        add_cited(self.document, sentences(self.language, overview.sentences), self.say("data"), page)
        for chart in overview.charts:
            self.document.add_paragraph(chart.title, "Caption")
            add_chart(self.document, chart)

    def add_picks(self) -> None:
        """Events merged since they were picked appear once, with the notes of both."""
        keys = [pick.key for pick in self.draft.picks if pick.kind == "document"]
        rows = self.store.get_many(DOCUMENTS, keys, DOCUMENT_FIELDS)
        items: dict[tuple[str, str], tuple[Event | Row, list[str]]] = {}
        gone = 0
        for pick in self.draft.picks:
            if item := self.events.get(pick.key) if pick.kind == "event" else rows.get(pick.key):
                identity = (pick.kind, item.id if isinstance(item, Event) else pick.key)
                items.setdefault(identity, (item, []))[1].append(pick.note)
            else:
                gone += 1
        self.document.add_heading(self.say("main_events"))
        if not items:
            self.document.add_paragraph(self.say("no_picks"))
        for number, (item, notes) in enumerate(items.values(), 1):
            if isinstance(item, Event):
                self._add_event(number, item)
            else:
                self._add_article(number, item)
            add_typed(self.document, "\n".join(notes), "Note", self.say("note"))
        if gone:
            self.document.add_paragraph(self.say("gone", count=gone), "Facts")

    def add_failing_sources(self) -> None:
        if failing := failing_sources(self.store, self.topic, self.language, _ZONE, self.now):
            self.document.add_heading(self.say("failed_sources"))
            page = page_url(self.config, "sources", topic=self.topic.name)
            add_cited(self.document, self.say("sources_now"), self.say("details"), page)
            for entry in failing:
                self.document.add_paragraph(facts(entry.title, entry.facts), "List Bullet")

    def _add_event(self, number: int, event: Event) -> None:
        document, language = self.document, self.language
        document.add_heading(f"{number}. {headline(event.title, event.summary)}", 2)
        about = facts(
            event.section and term_name(self.topic, event.section, language),
            self.say("severity", level=label(event.severity, language)),
            label(event.sentiment, language),
            self.say("spread", documents=event.documents, sites=len(event.sites)),
        )
        add_cited(document, about, self.say("details"), self._page(event), "Facts")
        self._cite(event.summary, event.lead)
        names = [term_name(self.topic, name, language) for found in event.entities.values() for name in found[:4]]
        if names := [*names, *event.places[:3]]:
            add_cited(document, self.say("named") + listing(language, names), self.say("details"), self._page(event))
        if event.stories == 1 and event.first.key == event.lead.key:
            return
        self._cite(self.say("first_source") + headline(event.first.title), event.first)
        if event.stories > 1:
            self._add_stories(event)

    def _add_stories(self, event: Event) -> None:
        """An event's own report has its timeline; the others show its latest stories up to the period's end."""
        where: Row = {"event": event.id, "lead": True, "hidden": False}
        if self.draft.kind == "event":
            order, most = "time", 100
        else:
            order, most, where["time"] = "-time", 4, Range(high=self.draft.period()[1].timestamp())
        rows = list(self.store.find(DOCUMENTS, where, order=[order], limit=most, fields=DOCUMENT_FIELDS))
        for row in sorted(rows, key=lambda row: row["time"]):
            entry = document_entry(self.config, row, self.language, _ZONE)
            paragraph = self.document.add_paragraph(style="List Bullet")
            add_link(paragraph, entry.title, entry.url)
            paragraph.add_run(f"  {entry.facts}", "Aside")
        if (more := event.stories - len(rows)) > 0:
            add_link(self.document.add_paragraph(), self.say("timeline_more", count=more), self._page(event))

    def _add_article(self, number: int, row: Row) -> None:
        entry = document_entry(self.config, row, self.language, _ZONE)
        self.document.add_heading(f"{number}. {entry.title}", 2)
        self.document.add_paragraph(entry.facts, "Facts")
        add_cited(self.document, entry.summary, row.get("site") or self.say("details"), entry.url)

    def _cite(self, statement: str, mention: Mention) -> None:
        url = source_url(self.config, mention.url, mention.key)
        add_cited(self.document, statement, mention.site or self.say("details"), url)

    def _page(self, event: Event) -> str:
        return page_url(self.config, "events", event.id, topic=event.topic)
