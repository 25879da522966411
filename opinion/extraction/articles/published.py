"""When an article first appeared: its dateline, then the page's data, then its address."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain, islice

from opinion.extraction.articles.datelines import SURE, Printed, best_printed, is_other_date
from opinion.extraction.articles.headline import Headline, elements_below
from opinion.extraction.articles.outline import Outline
from opinion.extraction.layout import Line
from opinion.extraction.markup import Element, hides
from opinion.model import CHINA
from opinion.text.dates import Stamp, date_in_url, find_dates, parse_date

PUBLISHED_KEY = (
    r"(?:date_?published|(?:first_?)?pub(?:lish(?:ed)?)?_?(?:time|date|at)|created?_?(?:time|at)|release_?(?:time|date)"
    r"|(?:post|news|display)_?(?:time|date)|[cp]time|ct)"
)
_META_NAMES = (
    *("article:published_time", "ld:datepublished", "datepublished", "pubdate", "publishdate", "publish_date"),
    *("publish-date", "publishtime", "og:published_time", "og:release_date", "bytedance:published_time", "og:time"),
    *("firstpublishedtime", "parsely-pub-date", "sailthru.date", "dc.date.issued", "dcterms.issued", "dc.date"),
    *("citation_publication_date", "weibo:article:create_at", "apub:time", "date"),
)
_VALUE = re.compile(r"""[:=](?:\s?\\?["']?)((?:1\d{9}|(?:19|20)\d\d[-/年.]\d)[\d\-/:.T+Z 月日]{0,28})""")
_KEY = re.compile(rf"\b{PUBLISHED_KEY}\\?[\"']?\s?$", re.IGNORECASE)
_TITLE_VALUE = re.compile(r"""title["']?\s?:\s?["']([^"'\\]{4,12})""", re.IGNORECASE)
_TIME_ATTRIBUTE = re.compile(r"title|content|value|.*(?:time|date|publish).*|data-ts")
_RELATIVE = re.compile(r"[前天刚剛]|[今昨]日|ago|now|[Tt]oday|esterday")
_YEAR = r"((?:19|20)\d\d)"
_FULL_DATE = re.compile(r"\b20\d\d-\d\d-\d\d(?:[ T][\d:]+)?|\b1\d{9}(?:\d{3})?\b")
_FOUNDER_RECORD = re.compile(r"<!--enpproperty .{0,200}?<date>([^<]{8,30})<")
_CHINESE = re.compile("[一-龥]")
_WIRE_LEAD = re.compile(r".{0,16}?(\d{4}年\d\d?月\d\d?日) ?[电電讯訊]")


def find_published(outline: Outline, headline: Headline | None, text: range) -> datetime | None:
    title = headline.text if headline else outline.metadata.first("<title>")
    in_chinese = _CHINESE.search(title) is not None
    declared = _first_full(outline, outline.metadata.all(*_META_NAMES))
    # Chinese systems often put the time that a page was built in its tags; English sites print the latest update.
    if declared and not in_chinese:
        return declared
    moment = _best_date(outline, headline, text, declared)
    return moment.astimezone(CHINA) if moment and in_chinese and not moment.utcoffset() else moment


def moment_in_markup(outline: Outline, line: Line) -> datetime | None:
    """The full date that an attribute keeps behind "3 hours ago"."""
    if line.box.end - line.box.start > 6:
        return None
    return _first_full(outline, _time_attributes(islice(line.box.element.iter(), 60)))


def full_date(value: str, now: datetime) -> datetime | None:
    """A machine-written date with its year, unless it is a placeholder."""
    stamp = next(find_dates(value, now), None)
    moment = parse_date(value, now) if stamp is None else stamp.moment if stamp.complete else None
    return moment if moment and moment.year > 1990 else None


def _best_date(outline: Outline, headline: Headline | None, text: range, declared: datetime | None) -> datetime | None:
    printed = best_printed(outline, headline, text)
    in_url = date_in_url(outline.page.url)
    if printed and printed.points >= SURE:
        stamp, line = printed.stamp, outline.lines[printed.place]
        if not stamp.complete:
            return declared or moment_in_markup(outline, line) or _completed(outline, printed, in_url)
        exact = declared or (None if stamp.timed else moment_in_markup(outline, line))
        return exact if exact and _adds_precision(exact, stamp) else stamp.moment
    weak = printed.stamp.moment if printed and printed.stamp.complete else None
    if printed and is_other_date(outline, printed.place, printed.stamp):
        weak = in_url or weak
    elif printed and not weak:
        weak = moment_in_markup(outline, outline.lines[printed.place])
    unprinted = declared or _in_time_element(outline, headline) or _in_scripts(outline)
    return unprinted or weak or in_url or _in_lead(outline, text)


def _adds_precision(exact: datetime, printed: Stamp) -> bool:
    if exact.date() != printed.moment.date():
        return False
    zoned = exact.tzinfo is not CHINA and printed.moment.tzinfo is CHINA and bool(exact.utcoffset())
    return not printed.timed or (zoned and (exact.hour, exact.minute) == (printed.moment.hour, printed.moment.minute))


def _completed(outline: Outline, printed: Printed, in_url: datetime | None) -> datetime:
    """A date printed without its year, or as "3 hours ago", with what the rest of the page knows."""
    counted, in_script = printed.stamp.moment, _in_scripts(outline)
    if _RELATIVE.search(outline.lines[printed.place].spaced, printed.stamp.start, printed.stamp.end):
        return in_script or (in_url if in_url and in_url.date() != counted.date() else counted)
    year = re.fullmatch(_YEAR, outline.lines[printed.place - 1].text)
    for known in filter(None, (None if year else in_script, in_url)):
        if (known.month, known.day) == (counted.month, counted.day):
            return counted.replace(year=known.year)
    year = year or re.search(rf"/{_YEAR}[-/]?0?{counted.month}(?:/|\d\d/)", outline.page.url)
    year = year or re.search(rf"[\"']{_YEAR}[-/年]0?{counted.month}[-/月]0?{counted.day}(?!\d)", outline.page.text)
    return counted.replace(year=int(year[1])) if year and (counted.month, counted.day) != (2, 29) else counted


def _first_full(outline: Outline, values: Iterable[str]) -> datetime | None:
    return next(filter(None, (full_date(value.strip(), outline.page.fetched) for value in values)), None)


def _time_attributes(elements: Iterable[Element]) -> Iterator[str]:
    for element in elements:
        for name, value in element.items():
            if len(value) < 40 and _TIME_ATTRIBUTE.fullmatch(name) and not re.search("update|modif", name):
                yield value
        if element.text and (element.tag == "script" or hides(element.get("style"))):
            yield from _FULL_DATE.findall(element.text[:200])


def _in_scripts(outline: Outline) -> datetime | None:
    shown = " ".join(outline.metadata.values.values())

    def values(script: str) -> Iterator[str]:
        for found in _VALUE.finditer(script):
            if _KEY.search(script[max(found.start() - 30, 0) : found.start()]):
                before = script[max(found.start() - 300, 0) : found.start()].rpartition("{")[2]
                title = _TITLE_VALUE.search(before + script[found.end() : found.end() + 300].partition("}")[0])
                if not title or title[1] in shown:  # Otherwise it is another story's.
                    yield found[1]

    return _first_full(outline, (value for script in outline.metadata.scripts for value in values(script)))


def _in_time_element(outline: Outline, headline: Headline | None) -> datetime | None:
    """An element below the headline that a script would fill in, or the record that Founder's system appends."""
    below = elements_below(outline, headline) if headline else ()
    small = (elements for sibling in below if len(elements := list(islice(sibling.iter(), 13))) < 13)
    unread = (one for elements in small for one in elements if one.tag in ("time", "span", "em", "input", "script"))
    record = _FOUNDER_RECORD.search(outline.page.text)
    return _first_full(outline, chain(_time_attributes(unread), [record[1]] if record else []))


def _in_lead(outline: Outline, text: range) -> datetime | None:
    """A news agency's opening: 某社2024年3月12日电."""
    found = _WIRE_LEAD.match(outline.lines[text.start].text) if text else None
    return parse_date(found[1], outline.page.fetched) if found else None
