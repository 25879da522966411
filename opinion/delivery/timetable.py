"""Send times and quiet hours, on the subscriber's own clock."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo, available_timezones

# The hours that each word allows, where 24 is midnight.
_PARTS_OF_THE_DAY = {
    "am": range(12),
    "pm": range(12, 24),
    "凌晨": range(7),
    **dict.fromkeys(("早上", "早", "上午"), range(4, 13)),
    "中午": range(11, 15),
    "下午": range(12, 20),
    **dict.fromkeys(("晚上", "晚"), range(17, 25)),
}
_TIME = re.compile(r"(凌晨|早上?|[上中下]午|晚上?)? ?(\d{1,2})(?:[:.点时](?:(\d\d)分?(?::00)?|(半)|整)?)? ?(am|pm)?")


def read_time(text: str) -> str:
    """A time of day as people type it, as HH:MM."""
    if found := _TIME.fullmatch(unicodedata.normalize("NFKC", text).strip().lower()):
        hour, minute = int(found[2]), 30 if found[4] else int(found[3] or 0)
        hours = [hour] if (hour, minute) <= (24, 0) else []
        if part := found[1] or found[5]:
            readings = (hour, hour + 12, hour - 12) if 1 <= hour <= 12 else hours
            hours = [reading for reading in readings if reading in _PARTS_OF_THE_DAY[part]]
        if hours and minute < 60:
            return f"{hours[0] % 24:02}:{minute:02}"
    raise ValueError(f"{text[:40]!r} is not a time of day. Write it as 08:00 or 17:30")


def read_hours(text: str) -> str:
    """A span of the day as HH:MM-HH:MM; it may cross midnight."""
    ends = re.split(r"[-–—－~～至到]|\bto\b", text)
    if len(ends) != 2 or read_time(ends[0]) == read_time(ends[1]):
        raise ValueError(f"{text[:40]!r} is not a span of hours. Write it as 22:00-07:00")
    return "-".join(map(read_time, ends))


def read_zone(text: str) -> str:
    wanted = text.strip().replace(" ", "_")
    if name := next((name for name in available_timezones() if name.lower() == wanted.lower()), None):
        return name
    raise ValueError(f"{text[:40]!r} is not a time zone. Use a name such as Asia/Shanghai, Europe/London or UTC")


def next_time(times: Sequence[str], zone: str, after: datetime) -> float | None:
    """The first of these daily times that is later than `after`, in epoch seconds."""
    today = after.astimezone(ZoneInfo(zone)).date()
    moments = (
        datetime.combine(day, time.fromisoformat(text), ZoneInfo(zone)).timestamp()
        for day in (today, today + timedelta(days=1))
        for text in times
    )
    return min((moment for moment in moments if moment > after.timestamp()), default=None)


def within(hours: str, time_of_day: str) -> bool:
    if not hours:
        return False
    start, end = hours.split("-")
    return start <= time_of_day < end if start < end else not end <= time_of_day < start


def local_time(moment: datetime, zone: str, pattern: str = "%m-%d %H:%M") -> str:
    return moment.astimezone(ZoneInfo(zone)).strftime(pattern)
