"""The date that a list prints beside a headline, as opposed to one that a sentence mentions."""

import re
from datetime import datetime
from functools import lru_cache

from opinion.text.dates import date_in_url, parse_date

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_YEAR = r"(?:19|20)\d\d"
_TIME = r"(?:[ T]?\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?"
_ALONE = r"(?![\w，,、%:-]|[/.]\d)"
_FULL = re.compile(
    rf"(?<![\w/.-])(?:[^\W\d]{{0,4}})({_YEAR}(?:([-/.])\d\d?\2\d\d?|年 ?\d\d?月 ?\d\d?日){_TIME}"
    rf"|{_MONTH} \d\d?(?:st|nd|rd|th)?,? {_YEAR}|\d\d? {_MONTH},? {_YEAR}|\d\d-\d\d-\d\d{_TIME}){_ALONE}"
)
_PARTIAL = re.compile(
    rf"(?<![\w/.:-])((?:\d\d?-\d\d|\d\d/\d\d|\d\d?月\d\d?日|[今昨前]天){_TIME}"
    r"|(?:\d+|半) ?个?(?:秒|分钟|分鐘|小时|小時|天|周|月)前|刚刚"
    rf"|(?:\d+|an?) ?(?:min(?:ute)?|hour|hr|day|week|month)s? ago|[Yy]esterday|{_MONTH} \d\d?|\d\d? {_MONTH}){_ALONE}"
)
# A calendar leaf: the day in one element, the year and month in another.
_MONTH_PART = rf"(?P<y>{_YEAR}) ?[-/.年\n] ?(?P<m>\d\d?)月?"
_DAY_PART = r"(?P<m>\d\d?) ?[-/.月] ?(?P<d>\d\d?)日?"
_LEAVES = [
    re.compile(rf"^{pattern}$", re.MULTILINE)
    for pattern in (
        rf"(?P<d>\d\d?)日?\n/?{_MONTH_PART}",
        rf"{_MONTH_PART}[-/.]?\n/?(?P<d>\d\d?)日?",
        rf"{_DAY_PART}\n/?(?P<y>{_YEAR})年?",
        rf"(?P<y>{_YEAR})[-/.年]?\n{_DAY_PART}",
    )
]
_NAMED_LEAF = re.compile(rf"^(?:\d\d?\n{_MONTH}|{_MONTH}\n\d\d?)(?:,?\s{_YEAR})?$", re.MULTILINE | re.IGNORECASE)
_HINT = re.compile(r"[-/.年月前天刚](?:(?<=[0-9].)\s*[0-9]|(?<=[天秒钟鐘时時周月]前)|(?<=[今昨前]天)|(?<=刚刚))")
_ENGLISH_HINT = re.compile(r"[JFMASOND](?:an|eb|ar|pr|ay|un|ul|ug|ep|ct|ov|ec)|ago|esterday")
_FRAGMENT = re.compile(rf"[\d\s/.年月日-]+|{_MONTH}(?: {_YEAR})?")
_LONGEST_BYLINE = 70
_parse = lru_cache(maxsize=64)(parse_date)  # Rows share dates, and are read both as records and as links.


def may_hold_date(text: str) -> bool:
    return bool(_HINT.search(text) or _ENGLISH_HINT.search(text))


def date_among(pieces: list[str], url: str, now: datetime) -> datetime | None:
    """The date of the row that shows these runs of text and links to `url`."""
    text = "\n".join(
        piece if len(piece) <= _LONGEST_BYLINE else piece.partition(" - ")[0][:24] + "，" for piece in pieces
    )
    if not may_hold_date(text):
        return None
    if (found := _FULL.search(text)) and (date := _parse(found[1], now)):
        return date
    for leaf in _LEAVES if "\n" in text else ():
        if (found := leaf.search(text)) and (date := _parse(found.expand(r"\g<y>-\g<m>-\g<d>"), now)):
            return date
    if (found := _NAMED_LEAF.search(text)) and (date := _parse(found[0], now)):
        return date
    for found in _PARTIAL.finditer(text):
        if date := _parse(found[1], now):
            named = date_in_url(url)
            return (
                date.replace(year=named.year) if named and (named.month, named.day) == (date.month, date.day) else date
            )
    return None


def without_stamp(piece: str) -> str:
    """Empty if the run of text is only a date, or a part of one."""
    bare = piece.strip("[]()（）【】 ")
    if len(bare) < 30 and (_FRAGMENT.fullmatch(bare) or _FULL.fullmatch(bare) or _PARTIAL.fullmatch(bare)):
        return ""
    return piece
