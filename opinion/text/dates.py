"""Dates as Chinese and English pages, feeds and tables spell them."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from typing import NamedTuple

from opinion.model import CHINA

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_ZONE_HOURS = {
    "Z": 0,
    "UT": 0,
    "UTC": 0,
    "GMT": 0,
    "BST": 1,
    "CET": 1,
    "CEST": 2,
    "IST": 5.5,
    "HKT": 8,
    "SGT": 8,
    "JST": 9,
    "KST": 9,
    "AEST": 10,
    "AEDT": 11,
    "EDT": -4,
    "EST": -5,
    "ET": -5,
    "CDT": -5,
    "CST": -6,
    "CT": -6,
    "MDT": -6,
    "MST": -7,
    "PDT": -7,
    "PST": -8,
    "PT": -8,
}
_UNIT_SECONDS = {
    **dict.fromkeys(["秒", "sec", "second", "s"], 1),
    **dict.fromkeys(["分", "min", "minute", "m"], 60),
    **dict.fromkeys(["小时", "小時", "hr", "hour", "h"], 3600),
    **dict.fromkeys(["天", "日", "day", "d"], 86400),
    **dict.fromkeys(["周", "週", "星期", "week", "w"], 7 * 86400),
    **dict.fromkeys(["月", "month", "mo"], 30 * 86400),
    **dict.fromkeys(["年", "year", "yr", "y"], 365 * 86400),
}
_DAYS_BACK = {"今天": 0, "今日": 0, "today": 0, "昨天": 1, "昨日": 1, "yesterday": 1, "前天": 2}
_DIGITS = str.maketrans("〇○零ＯO一二两兩三四五六七八九", "0000012223456789")

_YEAR = r"(?:19|20|１９|２０)\d\d"
_MONTH = (
    r"(?<![a-z])(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|(?:nov|dec)(?:ember)?)(?![a-z])\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_NUMERAL = "[一二两兩三四五六七八九十]{1,3}"
_NUMBER_START = r"(?<![\d.])(?<!\d[-/:])"
_NUMBER_END = r"(?![\d%万亿元岁]|[-/.]\d)"
_FORMS = {
    "ymd": rf"(?<!\d)({_YEAR}) ?[-/.年–－／] ?(\d\d?) ?[-/.月–－／] ?(\d\d?)(?: ?[日号號]|(?!\d)|(?=\d\d:\d\d))",
    "stacked": rf"(?<![\d-])({_YEAR}) (\d\d)/(\d\d)(?![\d/])",  # The year set above the day, as on a calendar leaf.
    "republic": r"民[国國] ?(\d{2,3}) ?年 ?(\d\d?) ?月 ?(\d\d?) ?日",
    "numerals": rf"([一二][〇○零ＯO0一二三四五六七八九]{{3}})年({_NUMERAL})月({_NUMERAL})日",
    "year_last": rf"{_NUMBER_START}(\d\d?)([-/.])(\d\d?)[-/.]({_YEAR})(?!\d)",
    "short_year": rf"{_NUMBER_START}(\d\d)(?:[-/](\d\d?)[-/](\d\d?){_NUMBER_END}|年(\d\d?)月(\d\d?)日)",
    "day_month": rf"(?<![\d:])({_DAY})[ -]?(?:of )?({_MONTH})(?:,?[ -]?({_YEAR}|['’]?\d\d(?= \d\d:))(?!\d))?",
    "month_day": rf"({_MONTH}) ?({_DAY})(?![\d:])(?:(?:,? ?|(?= [\d:]{{8}} ))(?:({_YEAR}|['’]\d\d)(?!\d))?)",
    "yearless": rf"{_NUMBER_START}(?:(\d\d?) ?月 ?(\d\d?) ?[日号號]"
    rf"|(\d\d|\d(?=[-/]\d\d? \d\d?:))[-/](\d\d?(?= \d\d?:)|\d\d){_NUMBER_END})",
    "ago": rf"(\d{{1,3}}|半|{_NUMERAL}|\ban?) ?[个個]?({'|'.join(_UNIT_SECONDS)})(?:[钟鐘]?[之以]?前|s? ago\b)",
    "named_day": r"(昨天|前天|\byesterday\b|(?:今天|[今昨]日|\btoday)(?=,? ?(?:at |[上下]午)? ?\d\d?:\d\d|$))",
    "just_now": r"(刚刚|剛剛|\bjust now)(?![^\s|·])",
}
_WORDED = ("day_month", "month_day", "ago", "named_day", "just_now", "republic", "numerals")
_ANY_FORM = re.compile("|".join(f"(?P<{name}>{form})" for name, form in _FORMS.items()), re.IGNORECASE)
# Trying every form at every character is slow, and most texts can hold only those that begin with a digit.
_NUMERIC = re.compile(
    r"(?=\d)(?:" + "|".join(f"(?P<{n}>{form})" for n, form in _FORMS.items() if n not in _WORDED) + ")"
)
_NUMERIC_HINT = re.compile(r"\d ?[-/.年月–－／] ?\d")
_WORD_HINT = re.compile(
    rf"前(?<![当目]前)|昨|今|刚|剛|民[国國]|年[一二三四五六七八九十]|ago|day|now|{'|'.join(_MONTHS)}"
)
_TIME = re.compile(
    r"(?:[\sT,|·@_-]|at|[(（]?(?:星期|周|週)[一二三四五六日天][)）]?){0,6}(?P<part>[上中下]午|凌晨|早上|晚上)? ?"
    r"(?P<hour>[012]?\d)[:：时時点](?P<minute>[0-5]\d)(?:[:：分](?P<second>[0-5]\d)(?:\.\d+)?秒?|分)?"
    r"(?: ?(?P<half>[AaPp])\.?[Mm]\b\.?)?"
    rf"(?: ?(?:GMT|UTC)?(?P<offset>(?:[+-](?:0\d|1[0-4]):?(?:00|30|45)|\+[01]?\d|(?<=[TC])-[01]?\d)(?![\d:]))"
    rf"| ?(?P<zone>{'|'.join(_ZONE_HOURS)})\b)?(?: (?P<year>{_YEAR})$)?"
)
_HOUR_RANGE = re.compile(r"[^T\d]*\d+:\d\d ?-\d+:\d\d")  # 10:00-12:00 names no zone.
_COMPACT = re.compile(rf"({_YEAR})(\d\d)(\d\d)(?:T?(\d\d)(\d\d)(\d\d)?(Z)?)?")
_EPOCH = re.compile(r"(1\d{9})(?:\d{3}|\.\d+)?")
_URL_DATE = re.compile(
    rf"(?<![\da-f])({_YEAR})[-/_](\d\d?)[-/_](\d\d?)(?![\da-z])"
    rf"|/({_YEAR})[-/_](\d\d)(\d\d)(?=[/_-])|/({_YEAR})(\d\d)[-/](\d\d)(?=/)"
    rf"|(?:[/_-]|/[a-z]|date=)({_YEAR})(\d\d)(\d\d)(?=[/_-])"
)


class Stamp(NamedTuple):
    """A date found in a text."""

    moment: datetime
    start: int
    end: int
    complete: bool  # Its year was written; otherwise it was counted back from now.
    timed: bool


def parse_date(text: str, now: datetime, zone: tzinfo = CHINA) -> datetime | None:
    """The first date in a short text. `zone` applies unless the text names its own."""
    text = " ".join(text.split())
    if epoch := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(epoch[1]), zone)
    if compact := _COMPACT.fullmatch(text):
        *parts, utc = compact.groups()
        return _valid([int(part) for part in parts if part], UTC if utc else zone)
    return next((stamp.moment for stamp in find_dates(text, now, zone)), None)


def find_dates(text: str, now: datetime, zone: tzinfo = CHINA) -> Iterator[Stamp]:
    """Each date in a text whose white space is single blanks. One without a year is never after `now`."""
    if _WORD_HINT.search(text.lower()):
        matches = _ANY_FORM.finditer(text)
    elif hint := _NUMERIC_HINT.search(text):
        matches = _NUMERIC.finditer(text, max(hint.start() - 8, 0))
    else:
        return
    for found in matches:
        try:
            yield _stamp(found, now.astimezone(zone))
        except (ValueError, OverflowError):
            continue  # It only looked like a date: 2024-13-45.


def date_in_url(url: str) -> datetime | None:
    """The day that an address spells out. A file name of digits alone is a serial number, not a date."""
    for found in _URL_DATE.finditer(url):
        if moment := _valid([int(part) for part in found.groups() if part], CHINA):
            return moment
    return None


def _valid(parts: list[int], zone: tzinfo) -> datetime | None:
    year, month, day, hour, minute, second = (*parts, 0, 0, 0)[:6]
    try:
        return datetime(year, month, day, hour, minute, second, tzinfo=zone)
    except ValueError:
        return None


def _stamp(found: re.Match[str], now: datetime) -> Stamp:
    form = found.lastgroup or ""
    parts = [part.lower() for part in found.groups() if part][1:]
    if form in ("ago", "just_now"):
        seconds = _count(parts[0]) * _UNIT_SECONDS[parts[1]] if form == "ago" else 0
        return Stamp(now - timedelta(seconds=seconds), *found.span(), complete=False, timed=True)
    clock = _TIME.match(found.string, found.end())
    hour = _time_of_day(clock, now) if clock else time(tzinfo=now.tzinfo)
    year, month, day = _calendar_day(form, parts, now)
    if year is None and clock and clock["year"]:  # Tue Jan 05 10:00:00 +0800 2027
        year = int(clock["year"])
    moment = datetime.combine(date(year, month, day), hour) if year else _latest(month, day, hour, now)
    return Stamp(moment, found.start(), (clock or found).end(), complete=year is not None, timed=clock is not None)


def _calendar_day(form: str, parts: list[str], now: datetime) -> tuple[int | None, int, int]:
    match form:
        case "ymd" | "stacked":
            return int(parts[0]), int(parts[1]), int(parts[2])
        case "republic":
            return int(parts[0]) + 1911, int(parts[1]), int(parts[2])
        case "numerals":
            return int(parts[0].upper().translate(_DIGITS)), int(_count(parts[1])), int(_count(parts[2]))
        case "year_last":
            first, second = int(parts[0]), int(parts[2])
            month_first = second > 12 or (first <= 12 and parts[1] == "/")
            return (int(parts[3]), first, second) if month_first else (int(parts[3]), second, first)
        case "short_year":
            return _full_year(parts[0], now), int(parts[1]), int(parts[2])
        case "day_month" | "month_day":
            day, month = parts[:2] if form == "day_month" else parts[1::-1]
            year = _full_year(parts[2].lstrip("'’"), now) if len(parts) > 2 else None
            return year, _MONTHS.index(month[:3]) + 1, int(day.rstrip("stndrh"))
        case "named_day":
            named = now - timedelta(_DAYS_BACK[parts[0]])
            return None, named.month, named.day
    return None, int(parts[0]), int(parts[1])


def _full_year(digits: str, now: datetime) -> int:
    year = int(digits) if len(digits) == 4 else 2000 + int(digits) - 100 * (int(digits) >= 90)
    if len(digits) == 2 and year > now.year + 1:
        raise ValueError(digits)
    return year


def _count(word: str) -> float:
    """A small number in digits, Chinese numerals or English."""
    if word in ("a", "an", "半"):
        return 0.5 if word == "半" else 1
    tens, ten, units = word.translate(_DIGITS).rpartition("十")
    return (int(tens or 1) * 10 if ten else 0) + int(units or 0)


def _time_of_day(clock: re.Match[str], now: datetime) -> time:
    hour, zone = int(clock["hour"]), now.tzinfo
    if clock["half"] in ("p", "P") or clock["part"] in ("下午", "晚上") or (clock["part"] == "中午" and hour < 3):
        hour = hour % 12 + 12
    elif hour == 12 and (clock["half"] or clock["part"] == "凌晨"):
        hour = 0
    offset = clock["offset"]
    if offset and not _HOUR_RANGE.fullmatch(clock[0]):
        digits = offset[1:].replace(":", "")
        shift = timedelta(hours=int(digits[:2]), minutes=int(digits[2:] or 0))
        zone = timezone(-shift if offset[0] == "-" else shift)
    elif clock["zone"] and not (clock["zone"] == "CST" and now.utcoffset() == timedelta(hours=8)):
        zone = timezone(timedelta(hours=_ZONE_HOURS[clock["zone"]]))  # In China, CST is China Standard Time.
    return time(min(hour, 23), int(clock["minute"]), int(clock["second"] or 0), tzinfo=zone)


def _latest(month: int, day: int, hour: time, now: datetime) -> datetime:
    """The last such day. A later hour of today is a clock that runs ahead, not last year."""
    year = now.year - ((month, day) > (now.month, now.day))
    if (month, day) == (2, 29):
        year -= year % 4
    return min(datetime.combine(date(year, month, day), hour), now)
