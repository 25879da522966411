"""The dates, counts and addresses of an imported file, as people and spreadsheets write them."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from opinion.model import CHINA, OpinionError
from opinion.text.dates import find_dates, parse_date
from opinion.urls import web_url

_NOTHING = {
    "",
    "-",
    "--",
    "—",
    "–",
    "/",
    "n/a",
    "#n/a",
    "na",
    "nan",
    "nat",
    "null",
    "none",
    "\\n",
    "无",
    "暂无",
    "未知",
}
_UNITS = {"": 1, "k": 10**3, "千": 10**3, "万": 10**4, "萬": 10**4, "w": 10**4, "m": 10**6, "亿": 10**8, "億": 10**8}
_UNIT = f"[{''.join(_UNITS)}]"
_COUNT = re.compile(
    rf"\+?(?P<whole>\d{{1,3}}(?:(?:[, '’_]|\.(?!\d+ ?{_UNIT}))\d{{3}})+|\d+)(?:[.,](?P<fraction>\d+))?"
    rf" ?(?P<unit>{_UNIT}?)\+? ?[次条條个個人]?"
)
_NO_DATE = re.compile(r"0|0000-00-00(?: 00:00:00)?")  # What databases export in place of one.
_BARE_BUTTONS = {"转发", "评论", "赞", "点赞"}  # What Weibo shows in place of 0.
_DAY_OR_MONTH_FIRST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?!\d)")
_EXCEL_DAY = re.compile(r"[2-6]\d{4}(?:\.\d+)?")
_EXCEL_START = datetime(1899, 12, 30, tzinfo=CHINA)


def is_nothing(text: str) -> bool:
    return len(text) < 5 and text.lower() in _NOTHING


def read_count(text: str) -> int:
    """1,234, 1 234, 12.0, 1.2万 and 10万+ are all counts."""
    if is_nothing(text) or text in _BARE_BUTTONS:
        return 0
    text = unicodedata.normalize("NFKC", text).lower().lstrip("'")
    if re.fullmatch(r"\d(?:\.\d+)?e\+?\d\d?", text):
        text = f"{float(text):.0f}"
    found = _COUNT.fullmatch(text) if len(text) < 20 else None
    if found and (found["unit"] or not int(found["fraction"] or 0)):
        number = float(re.sub(r"\D", "", found["whole"]) + "." + (found["fraction"] or "0"))
        if (count := round(number * _UNITS[found["unit"]])) < 10**15:
            return count
    raise OpinionError("is not a count. Use a whole number, or leave it empty.")


def read_url(text: str) -> str | None:
    if is_nothing(text):
        return None
    if re.match(r"(?://)?[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:/|$)", text):
        text = f"http://{text.removeprefix('//')}"
    if len(text) > 8000 or not (address := web_url(text)):
        raise OpinionError("is not a web address. Begin it with http:// or https://, or leave it empty.")
    return text if text.startswith(("http://", "https://")) else address


@dataclass(frozen=True)
class Dates:
    """Reads dates, and guesses nothing: what a cell leaves open, the user has to say."""

    order: str | None = None  # "dmy", "mdy" or "ymd", for 01/02/2024 and 01/02/24.
    collected: datetime | None = None  # What "yesterday" and "5月3日" count back from.

    def read(self, text: str, now: datetime) -> datetime | None:
        text = " ".join(unicodedata.normalize("NFKC", text).lstrip("'").split())
        if is_nothing(text) or _NO_DATE.fullmatch(text):
            return None
        if re.match(r"(?:19|20)\d\d-\d\d-\d\d", text):
            with suppress(ValueError):
                moment = datetime.fromisoformat(text)
                return moment if moment.tzinfo else moment.replace(tzinfo=CHINA)
        if _EXCEL_DAY.fullmatch(text):
            return _EXCEL_START + timedelta(seconds=round(float(text) * 86_400))
        if parts := _DAY_OR_MONTH_FIRST.match(text):
            text = self._year_first(parts[1], parts[2], parts[3], now) + text[parts.end() :]
        stamp = next(find_dates(text, self.collected or now), None)
        if stamp and not stamp.complete and not self.collected:
            raise OpinionError("has no year. Write it in full, or give --now with the time the file was collected.")
        if found := stamp.moment if stamp else parse_date(text, now):
            return found
        raise OpinionError("is not a date. Write it as 2026-05-03 14:05, or leave it empty.")

    def _year_first(self, first: str, second: str, third: str, now: datetime) -> str:
        readings = {"dmy": (third, second, first), "mdy": (third, first, second), "ymd": (first, second, third)}
        possible = {
            f"{year if len(year) == 4 else '20' + year}-{int(month):02}-{int(day):02}"
            for order, (year, month, day) in readings.items()
            if self.order in (order, None) and len(year) > 1 and int(month) <= 12 and int(day) <= 31
            if len(year) == 4 or int(year) <= now.year % 100
        }
        if len(possible) > 1:
            raise OpinionError(f"could be {' or '.join(sorted(possible))}. Give --dates dmy, mdy or ymd.")
        return possible.pop() if possible else ""
