"""Dates as Chinese and English pages, feeds and tables spell them."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from typing import NamedTuple
from zoneinfo import ZoneInfo

from opinion.model import CHINA
from opinion.text import date_forms as forms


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
    if epoch := forms.EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(epoch[1]), zone)
    if compact := forms.COMPACT.fullmatch(text):
        *parts, utc = compact.groups()
        return _valid([int(part) for part in parts if part], UTC if utc else zone)
    return next((stamp.moment for stamp in find_dates(text, now, zone)), None)


def find_dates(text: str, now: datetime, zone: tzinfo = CHINA) -> Iterator[Stamp]:
    """Each date in a text whose white space is single blanks. One without a year is never after `now`."""
    if forms.WORD_HINT.search(text.lower()):
        matches = forms.ANY_FORM.finditer(text)
    elif hint := forms.NUMERIC_HINT.search(text):
        matches = forms.NUMERIC.finditer(text, max(hint.start() - 8, 0))
    else:
        return
    for found in matches:
        try:
            yield _stamp(found, now.astimezone(zone))
        except (ValueError, KeyError, OverflowError):
            continue  # It only looked like a date: 2024-13-45.


def date_in_url(url: str) -> datetime | None:
    """The day that an address spells out. A file name of digits alone is a serial number, not a date."""
    for found in forms.URL_DATE.finditer(url):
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
        seconds = _count(parts[0]) * forms.UNIT_SECONDS[parts[1]] if form == "ago" else 0
        return Stamp(now - timedelta(seconds=seconds), *found.span(), complete=False, timed=True)
    clock = forms.TIME.match(found.string, found.end())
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
            return int(parts[0].upper().translate(forms.DIGITS)), int(_count(parts[1])), int(_count(parts[2]))
        case "year_last":
            first, second = int(parts[0]), int(parts[2])
            month_first = second > 12 or (first <= 12 and parts[1] == "/")
            return (int(parts[3]), first, second) if month_first else (int(parts[3]), second, first)
        case "short_year":
            return _full_year(parts[0], now), int(parts[1]), int(parts[2])
        case "day_month" | "month_day":
            day, month = parts[:2] if form == "day_month" else parts[1::-1]
            year = _full_year(parts[2].lstrip("'’"), now) if len(parts) > 2 else None
            return year, forms.MONTHS.index(month[:3]) + 1, int(day.rstrip("stndrh"))
        case "named_day":
            named = now - timedelta(forms.DAYS_BACK[parts[0]])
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
    tens, ten, units = word.translate(forms.DIGITS).rpartition("十")
    return (int(tens or 1) * 10 if ten else 0) + int(units or 0)


def _time_of_day(clock: re.Match[str], now: datetime) -> time:
    hour, zone = int(clock["hour"]), now.tzinfo
    if clock["half"] in ("p", "P") or clock["part"] in ("下午", "晚上") or (clock["part"] == "中午" and hour < 3):
        hour = hour % 12 + 12
    elif hour == 12 and (clock["half"] or clock["part"] == "凌晨"):
        hour = 0
    offset = clock["offset"]
    if offset and not forms.HOUR_RANGE.fullmatch(clock[0]):
        digits = offset[1:].replace(":", "")
        shift = timedelta(hours=int(digits[:2]), minutes=int(digits[2:] or 0))
        zone = timezone(-shift if offset[0] == "-" else shift)
    elif clock["zone"] in forms.ZONES_WITH_SUMMER_TIME:
        zone = ZoneInfo(forms.ZONES_WITH_SUMMER_TIME[clock["zone"]])
    elif clock["zone"] and not (clock["zone"] == "CST" and now.utcoffset() == timedelta(hours=8)):
        zone = timezone(timedelta(hours=forms.ZONE_HOURS[clock["zone"]]))  # In China, CST is China Standard Time.
    return time(min(hour, 23), int(clock["minute"]), int(clock["second"] or 0), tzinfo=zone)


def _latest(month: int, day: int, hour: time, now: datetime) -> datetime:
    """The last such day. A later hour of today is a clock that runs ahead, not last year."""
    year = now.year - ((month, day) > (now.month, now.day))
    if (month, day) == (2, 29):
        year -= year % 4
    return min(datetime.combine(date(year, month, day), hour), now)
