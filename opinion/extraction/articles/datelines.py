"""Dates printed around an article, and how likely each is to be that of its publication."""

import re
from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

from opinion.extraction.articles.cues import is_closing, is_dateline, is_event_time, is_prose
from opinion.extraction.articles.headline import Headline
from opinion.extraction.articles.outline import Outline
from opinion.extraction.articles.roles import Role
from opinion.extraction.articles.tables import table_around
from opinion.extraction.articles.teasers import is_headline_link, row_around
from opinion.extraction.layout import Line
from opinion.text.dates import Stamp, find_dates

SURE = 3.0  # The points of a date that needs no other evidence.

_FIRST_LABEL = re.compile(
    r"(?:发[布表稿帖]|發[布佈表稿]|刊[登发]|上网|录入|添加|首发|published|posted)\D{0,8}$", re.IGNORECASE
)
_OTHER_LABEL = re.compile(
    r"(?:更新|修改|修订|编辑于|成文|生成|生效|实施|施行|有效|失效|废止|截止|活动|会议|讲座|报名|注册|登录"
    r"|updated?|modified|edited|joined|reviewed)[^\d|]{0,12}$",
    re.IGNORECASE,
)
_UPDATED = re.compile(r"更新|[Uu]pdated")
_UPDATE_SUFFIX = re.compile(r" ?(?:更新|修改)(?![时于日：:]| ?\d)")
_CLOCK = re.compile(r"今天是|今日是|当前时间|现在是|[农農][历曆]|天气[：:]|℃|Today is")
_CLOCK_HEADINGS = ("今天是", "今日", "今日天气", "天气", "天气预报", "日历", "Today")
_WEEKDAY = re.compile(r"(?:星期|周)[一二三四五六日天]|day,")
_BANNER = re.compile(r"top|head|nav|today|clock|now|banner", re.IGNORECASE)
_CREDITED = re.compile(r"[来來]源|作者")


class Printed(NamedTuple):
    points: float
    place: int  # The index of its line.
    stamp: Stamp


def best_printed(outline: Outline, headline: Headline | None, text: range) -> Printed | None:
    return max(_around(outline, headline, text), key=lambda printed: printed.points, default=None)


def has_dateline(outline: Outline, headline: Headline | None, text: range) -> bool:
    """Whether a date or a credit stands under the headline, before any link to another story."""
    lines = outline.lines
    if headline is None or headline.start > text.start or row_around(lines[headline.start], None):
        return False
    for index in range(headline.start, min(headline.end + 6, text.start + 2, len(lines))):
        line = lines[index]
        labelled = index >= headline.end and is_dateline(line) and not row_around(line, headline.start)
        if labelled or any(_in_line(outline, index, headline.start, SURE, headline)):
            in_list = any(map(is_headline_link, lines[index : index + 4]))
            return bool(text) or len(headline.text) > 9 or (headline.agrees and not in_list)
        if index >= headline.end and is_headline_link(line):
            return False
    return False


def is_signature(outline: Outline, index: int) -> bool:
    """Whether the line is the name and time that open a small box of prose, as a reader's comment has."""
    line = outline.lines[index]
    box = line.box if line.box.end - line.box.start > 1 else line.box.parent
    if box is None or box.end - box.start > 4 or box.end <= index + 1 or is_prose(line) or "：" in line.text:
        return False
    stamps = outline.stamps(line) if index - box.start < 2 and is_prose(outline.lines[index + 1]) else []
    return bool(stamps) and (index > box.start or len(line.spaced) > stamps[0].end - stamps[0].start + 1)


def is_other_date(outline: Outline, index: int, stamp: Stamp) -> bool:
    """Whether it is labelled as the date of an update, an event or a registration."""
    updated = _UPDATE_SUFFIX.match(outline.lines[index].spaced, stamp.end)
    return bool(updated or _OTHER_LABEL.search(_label(outline, index, stamp)))


def _label(outline: Outline, index: int, stamp: Stamp) -> str:
    """The words before a date, which may stand in the cell or line before its own."""
    above = outline.lines[index - 1]
    return outline.lines[index].spaced[: stamp.start] or (above.text if index and above.size < 8 else "")


def _around(outline: Outline, headline: Headline | None, text: range) -> Iterator[Printed]:
    lines = outline.lines
    anchor = headline.start if headline and headline.start <= text.start else max(text.start - 6, 0)
    below = range(anchor, min(text.start + 2, anchor + 30, len(lines)))
    settled = False
    for index in below:
        if index > text.start and is_prose(lines[index - 1]) and not is_dateline(lines[index]):
            break
        if index > anchor + 1 and not text and is_signature(outline, index):
            break
        for printed in _in_line(outline, index, anchor, 4.5 - 0.15 * (index - anchor), headline):
            settled = settled or (printed.stamp.complete and printed.points > 5)
            yield printed
    if settled:
        return
    for index in range(max(anchor - 16, 0), anchor):
        close = anchor - index <= 3 and not any(line.linked > 0.5 for line in lines[index + 2 : anchor])
        if close or lines[index].linked < 0.5:
            yield from _in_line(outline, index, anchor, 2.5 if close else -1, headline)
    for index in range(max(text.stop - 2, below.stop), min(text.stop + 8, len(lines))):
        is_over = index >= text.stop and is_closing(lines[index]) and "：" not in lines[index].text
        if is_over or is_signature(outline, index):
            break
        yield from _in_line(outline, index, anchor, 1.2 - 0.1 * (index - text.stop), headline)


def _in_line(outline: Outline, index: int, anchor: int, points: float, headline: Headline | None) -> Iterator[Printed]:
    line = outline.lines[index]
    stamps = outline.stamps(line)
    if not stamps or _is_about_something_else(outline, index, anchor):
        return
    labelled = is_dateline(line)
    for stamp in stamps:
        if headline and headline.start <= index < headline.end and _spells(headline.text, stamp, outline):
            continue
        bonus = 0.5 * stamp.timed + 0.7 * labelled + 0.5 * stamp.complete
        if is_other_date(outline, index, stamp):
            # An update printed under the headline is the last resort; other such dates are none at all.
            is_update = points > 2.5 and _UPDATED.search(line.text)
            bonus = 0.7 - points if is_update else -points
        elif _FIRST_LABEL.search(_label(outline, index, stamp)):
            bonus += 3.5
        elif (
            stamp.moment > outline.page.fetched + timedelta(1)
            or _is_header_clock(outline, index, anchor)
            or not (labelled or _stands_out(outline, line, stamp))
        ):
            continue
        if points + bonus > 0.5:
            yield Printed(points + bonus, index, stamp)


def _stands_out(outline: Outline, line: Line, stamp: Stamp) -> bool:
    """Without a label, a date counts only in a short line that is no sentence and no entry of a table."""
    if table_around(outline, line.box):
        return False
    if stamp.timed and stamp.complete:
        return True
    longest = 30 if stamp.complete or stamp.timed else 14
    return line.size <= longest and (line.text.isascii() or not is_prose(line))


def _spells(text: str, stamp: Stamp, outline: Outline) -> bool:
    return any(own.moment == stamp.moment for own in find_dates(text, outline.page.fetched))


def _is_about_something_else(outline: Outline, index: int, anchor: int) -> bool:
    """Today, an event, a comment, or the story that is linked beside it."""
    lines, line = outline.lines, outline.lines[index]
    if _CLOCK.search(line.text) or lines[index - 1].text in _CLOCK_HEADINGS:
        return True
    if is_event_time(lines, index) or row_around(line, anchor):
        return True
    aside = outline.aside(line.box, anchor)
    if aside and outline.role(aside) is Role.COMMENTS and index > anchor + 1 and not _CREDITED.search(line.text):
        return True
    row = next((box for box in line.box.outwards() if box.tag in ("li", "tr") and box.end - box.start <= 3), line.box)
    row_lines = [line] if row.holds(anchor) or row.end - row.start > 3 else lines[row.start : row.end]
    return any(map(is_headline_link, row_lines)) and not is_dateline(line) and index != anchor + 1


def _is_header_clock(outline: Outline, index: int, anchor: int) -> bool:
    if index >= anchor:
        return False
    line = outline.lines[index]
    apart = [box for box in line.box.outwards() if not box.holds(anchor)]
    shared = apart[-1].parent if apart else line.box
    at_top = shared is None or shared.end - shared.start == len(outline.lines)
    if _WEEKDAY.search(line.text) and (at_top or anchor - index > 1):
        return True
    in_banner = index < 3 or any(_BANNER.search(box.tag + box.names) for box in apart)
    return in_banner and (at_top or anchor - index > 2) and not _CREDITED.search(line.text)
