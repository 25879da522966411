"""When an article first appeared: the dateline, then the page's data, then its address."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from opinion.extraction.cues import is_closing, is_dateline, is_prose
from opinion.extraction.headline import Headline
from opinion.extraction.layout import Line
from opinion.extraction.outline import Outline
from opinion.extraction.teasers import is_headline_link, row_around
from opinion.model import CHINA
from opinion.text.dates import Stamp, date_in_url, find_dates, parse_date

_META_NAMES = [
    "article:published_time",
    "ld:datepublished",
    "datepublished",
    "pubdate",
    "publishdate",
    "publish_date",
    "publish-date",
    "publishtime",
    "og:published_time",
    "og:release_date",
    "og:time",
    "bytedance:published_time",
    "firstpublishedtime",
    "parsely-pub-date",
    "sailthru.date",
    "dc.date.issued",
    "dcterms.issued",
    "dc.date",
    "citation_publication_date",
    "weibo:article:create_at",
    "apub:time",
    "date",
]
PUBLISHED_KEY = (
    r"(?:date_?published|(?:first_?)?pub(?:lish(?:ed)?)?_?(?:time|date|at)|create[d]?_?(?:time|at)|release_?(?:time|date)"
    r"|(?:post|news|display)_?(?:time|date)|[cp]time|ct)"
)
_IN_SCRIPT = re.compile(rf"\b{PUBLISHED_KEY}\\?[\"']?\s*[:=]\s*\\?[\"']?(\d[\d\-/:.T+Z 年月日]{{7,31}})", re.IGNORECASE)
_FIRST_LABEL = re.compile(r"(?:发[布表稿帖]|發[布佈表稿]|刊[登发]|上网|录入|添加|[Pp]ublished|[Pp]osted)\D{0,8}$")
_OTHER_LABEL = re.compile(
    r"(?:更新|修改|修订|编辑于|成文|生成|生效|实施|施行|有效|失效|废止|截止|活动|会议|讲座|报名|注册|登录|[Uu]pdated?|[Mm]odified|[Ee]dited|[Jj]oined)[^\d|]{0,12}$"
)
_UPDATE_SUFFIX = re.compile(r" ?(?:更新|修改)(?![时于日：:])")
_CLOCK = re.compile(r"今天是|今日是|当前时间|现在是|[农農][历曆]|天气|Today is")
_WEEKDAY = re.compile(r"星期[一二三四五六日天]|周[一二三四五六日]|day,")
_RELATIVE = re.compile(r"[前天刚剛]|[今昨]日|ago|now|[Tt]oday|esterday")
_BANNER = re.compile(r"top|head|nav|today|clock|now|banner", re.IGNORECASE)
_CREDITED = re.compile(r"[来來]源|作者")
_WIRE_LEAD = re.compile(r".{0,16}?(\d{4}年\d\d?月\d\d?日) ?[电電讯訊]")
_TIME_ATTRIBUTES = ("datetime", "title", "data-time", "data-timestamp", "data-date", "data-published", "content")
_DAY = timedelta(days=1)


class _Printed(NamedTuple):
    points: float
    place: int
    line: Line
    stamp: Stamp


def find_published(outline: Outline, headline: Headline | None, text: range) -> datetime | None:
    moment = _best_date(outline, headline, text)
    in_chinese = not (headline.text if headline else outline.metadata.first("<title>")).isascii()
    return moment.astimezone(CHINA) if moment and in_chinese and not moment.utcoffset() else moment


def _best_date(outline: Outline, headline: Headline | None, text: range) -> datetime | None:
    printed = max(_printed_dates(outline, headline, text), key=lambda date: date.points, default=None)
    declared = _declared(outline)
    sure = printed.stamp if printed and printed.points >= 3 else None
    if sure and sure.complete:
        return declared if declared and _adds_precision(declared, sure) else sure.moment
    if exact := declared or (printed and moment_in_markup(outline, printed.line)):
        return exact
    in_url = date_in_url(outline.page.url)
    if printed and sure:
        return _completed(outline, printed, in_url)
    weak = printed.stamp.moment if printed and printed.stamp.complete else None
    if weak and in_url and printed and is_other_date(outline, printed.place, printed.stamp):
        weak = None
    return _in_time_element(outline, headline) or _in_scripts(outline) or weak or in_url or _in_lead(outline, text)


def has_dateline(outline: Outline, headline: Headline | None, text: range) -> bool:
    """Whether a date or a credit stands under the headline, before any link to another story."""
    lines = outline.lines
    if headline is None or headline.start > text.start or row_around(lines[headline.start], None):
        return False
    for index in range(headline.start, min(headline.end + 6, text.start + 2, len(lines))):
        line = lines[index]
        labelled = index >= headline.end and is_dateline(line) and not row_around(line, headline.start)
        if labelled or any(_dates_in(outline, index, headline.start, 3, headline)):
            link_next = any(map(is_headline_link, lines[index + 1 : index + 2]))
            return bool(text) or (not link_next and not is_headline_link(line)) or len(headline.text) > 9
        if index >= headline.end and is_headline_link(line):
            return False
    return False


def moment_in_markup(outline: Outline, line: Line) -> datetime | None:
    """The full date that an attribute keeps behind "3 hours ago"."""
    if line.box.end - line.box.start > 6:
        return None
    for element in line.box.element.iter():
        for name in _TIME_ATTRIBUTES:
            value = element.get(name)
            if value and (name != "title" or len(value) < 36) and (moment := full_date(value, outline.page.fetched)):
                return moment
    return None


def full_date(value: str, now: datetime) -> datetime | None:
    """A machine-written date with its year, unless it is a placeholder."""
    stamp = next(find_dates(value, now), None)
    moment = parse_date(value, now) if stamp is None else stamp.moment if stamp.complete else None
    return moment if moment and moment.year > 1990 else None


def is_other_date(outline: Outline, index: int, stamp: Stamp) -> bool:
    """Whether it is labelled as the date of an update, an event or a registration."""
    updated = _UPDATE_SUFFIX.match(outline.lines[index].spaced, stamp.end)
    return bool(updated or _OTHER_LABEL.search(_label(outline, index, stamp)))


def _label(outline: Outline, index: int, stamp: Stamp) -> str:
    """The words before a date, which may stand in the cell or line before its own."""
    above = outline.lines[index - 1]
    return outline.lines[index].spaced[: stamp.start] or (above.text if index and above.size < 8 else "")


def _adds_precision(declared: datetime, printed: Stamp) -> bool:
    zoned = declared.tzinfo is not CHINA and printed.moment.tzinfo is CHINA
    if declared.date() != printed.moment.date():
        return False
    return not printed.timed or (zoned and declared.time().replace(second=0) == printed.moment.time().replace(second=0))


def _completed(outline: Outline, printed: _Printed, in_url: datetime | None) -> datetime:
    """A date printed without its year, or as "3 hours ago", with what the rest of the page knows."""
    counted = printed.stamp.moment
    relative = _RELATIVE.search(printed.line.spaced, printed.stamp.start, printed.stamp.end)
    for known in filter(None, (_in_scripts(outline), in_url)):
        if relative:
            return known if known is not in_url or known.date() != counted.date() else counted
        if (known.month, known.day) == (counted.month, counted.day):
            return counted.replace(year=known.year)
    spelled = rf"((?:19|20)\d\d)[-/年]0?{counted.month}[-/月]0?{counted.day}(?!\d)"
    found = None if relative else re.search(rf"[\"']{spelled}", outline.page.text)
    found = found or (None if relative else re.search(rf"/((?:19|20)\d\d)[-/]?0?{counted.month}/", outline.page.url))
    return counted.replace(year=int(found[1])) if found and (counted.month, counted.day) != (2, 29) else counted


def _in_lead(outline: Outline, text: range) -> datetime | None:
    """A news agency's opening: 某社2024年3月12日电."""
    found = _WIRE_LEAD.match(outline.lines[text.start].text) if text else None
    return parse_date(found[1], outline.page.fetched) if found else None


def _declared(outline: Outline) -> datetime | None:
    dates = (full_date(value, outline.page.fetched) for value in outline.metadata.all(*_META_NAMES))
    return next(filter(None, dates), None)


def _in_scripts(outline: Outline) -> datetime | None:
    values = (found[1].strip() for script in outline.metadata.scripts for found in _IN_SCRIPT.finditer(script))
    return next(filter(None, (full_date(value, outline.page.fetched) for value in values)), None)


def _in_time_element(outline: Outline, headline: Headline | None) -> datetime | None:
    """An empty element beside the headline that a script fills in."""
    if headline is None:
        return None
    around = outline.lines[headline.start].box.element
    for sibling in list(around.itersiblings())[:2]:
        for element in sibling.iter("time"):
            return full_date(element.get("datetime", ""), outline.page.fetched)
    return None


def _printed_dates(outline: Outline, headline: Headline | None, text: range) -> Iterator[_Printed]:
    lines = outline.lines
    anchor = headline.start if headline and headline.start <= text.start else max(text.start - 6, 0)
    below = range(anchor, min(text.start + 2, anchor + 30, len(lines)))
    for index in below:
        yield from _dates_in(outline, index, anchor, 4.5 - 0.08 * (index - anchor), headline)
    for index in range(max(anchor - 12, 0), anchor):
        close = anchor - index <= 3 and not any(line.linked > 0.5 for line in lines[index + 1 : anchor][1:])
        yield from _dates_in(outline, index, anchor, 2.5 if close else -1, headline)
    for index in range(max(text.stop - 2, below.stop), min(text.stop + 8, len(lines))):
        if index >= text.stop and is_closing(lines[index]) and "：" not in lines[index].text:
            break
        yield from _dates_in(outline, index, anchor, 1.2 - 0.1 * (index - text.stop), headline)


def _dates_in(
    outline: Outline, index: int, anchor: int, points: float, headline: Headline | None
) -> Iterator[_Printed]:
    line = outline.lines[index]
    stamps = outline.stamps(line)
    if not stamps or _CLOCK.search(line.text) or _is_in_list_row(outline, index, anchor):
        return
    text, labelled = line.spaced, is_dateline(line)
    for stamp in stamps:
        if headline and headline.start <= index < headline.end and text[stamp.start : stamp.end] in headline.text:
            continue
        bonus = 0.5 * stamp.timed + 0.7 * labelled + 0.5 * stamp.complete
        if is_other_date(outline, index, stamp):
            bonus = min(bonus - 3.5, 2 - points)
        elif _FIRST_LABEL.search(_label(outline, index, stamp)):
            bonus += 3.5
        elif (
            stamp.moment > outline.page.fetched + _DAY
            or (index < anchor and _is_header_clock(outline, index, anchor))
            or (not labelled and (is_prose(line) or line.size > 30) and not (stamp.timed and stamp.complete))
            or (not (stamp.complete or stamp.timed or labelled) and line.size > 14)
        ):
            continue
        if points + bonus > 0.5:
            yield _Printed(points + bonus, index, line, stamp)


def _is_header_clock(outline: Outline, index: int, anchor: int) -> bool:
    line = outline.lines[index]
    apart = [box for box in line.box.outwards() if not box.holds(anchor)]
    shared = apart[-1].parent if apart else line.box
    at_top = shared is None or shared.end - shared.start == len(outline.lines)
    if _WEEKDAY.search(line.text) and (at_top or anchor - index > 1):
        return True
    in_banner = index < 3 or any(_BANNER.search(box.tag + box.names) for box in apart)
    return in_banner and (at_top or anchor - index > 2) and not _CREDITED.search(line.text)


def _is_in_list_row(outline: Outline, index: int, anchor: int) -> bool:
    """A date beside a link to another story is that story's."""
    line = outline.lines[index]
    if row_around(line, anchor):
        return True
    row = next((box for box in line.box.outwards() if box.tag in ("li", "tr") and box.end - box.start <= 3), line.box)
    row_lines = [line] if row.holds(anchor) or row.end - row.start > 3 else outline.lines[row.start : row.end]
    return any(map(is_headline_link, row_lines)) and not is_dateline(line) and index != anchor + 1
