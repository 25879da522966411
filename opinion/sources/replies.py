"""Turning replies into data, or into a cause that an operator understands."""

import re
import sys
from datetime import datetime, timedelta
from typing import Any

import orjson

from opinion.http_rules import LONGEST_PAUSE, asked_pause
from opinion.model import Reason
from opinion.sources.protocol import Fetched, FetchFailed
from opinion.sources.trouble import SourceFailed, Trouble
from opinion.text.dates import parse_date
from opinion.urls import host_of

_CALL = re.compile(r"(?:\s|/\*\*/|try\s*\{)*+(?:(?:var|let|const)\s+)?[\w$.]++\s*[(=]\s*(?=[\[{])")
_BARE_AMPERSAND = re.compile(rb"&(?!#?\w++;|\0)")  # In UTF-16 a NUL follows.
_LONG_REFERENCES = re.compile(rb"(?:&#(?:\d{5,}|[xX][\da-fA-F]{4,});)+")
# An escaped backslash, a whole surrogate pair, or half of one: what is left when a summary is cut inside an emoji.
_ESCAPE = re.compile(r"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w", re.IGNORECASE)


def check_status(reply: Fetched, now: datetime) -> None:
    if 200 <= reply.status < 300:
        return
    answer = f"{host_of(reply.url)} answered HTTP {reply.status}"
    retry_at = _retry_time(reply, now)
    if reply.status == 429 or (reply.status == 503 and retry_at):
        raise SourceFailed(Trouble.THROTTLED, f"{answer}: too many requests", retry_at)
    if reply.status == 401:
        raise SourceFailed(Trouble.LOGIN, f"{answer}: it needs a login")
    if reply.status in (403, 412, 418, 432, 451):
        raise SourceFailed(Trouble.BLOCKED, f"{answer}: it refuses this crawler", retry_at)
    raise SourceFailed(Trouble.ERROR, answer)


def _retry_time(reply: Fetched, now: datetime) -> datetime | None:
    pause = asked_pause(reply.headers.get("retry-after", ""), reply.headers.get("date", ""), now)
    if not pause and (reset := parse_date(reply.headers.get("x-rate-limit-reset", ""), now)):  # As X says it.
        pause = min((reset - now).total_seconds(), LONGEST_PAUSE)
    return now + timedelta(seconds=pause) if pause else None


def explain_failure(failure: FetchFailed) -> SourceFailed:
    if failure.reason is Reason.ROBOTS:
        advice = "robots.txt disallows it. If you have the site's permission, set ignore_robots = true on this source"
        return SourceFailed(Trouble.ROBOTS, advice)
    return SourceFailed(Trouble.UNREACHABLE, str(failure))


def parse_json(text: str) -> Any:
    """JSON, bare or wrapped in a call or an assignment. None if it is neither."""
    if wrapper := _CALL.match(text):
        text = text[wrapper.end() :].partition(");}catch(")[0]
        text = text[: max(text.rfind("]"), text.rfind("}")) + 1]
    text = re.sub(r"[\x00-\x1f]", " ", text)  # Sites leave line breaks inside strings.
    try:
        return orjson.loads(_ESCAPE.sub(r"\1", text))
    except orjson.JSONDecodeError:
        return None


def mended_xml(xml: bytes) -> bytes:
    """Sites leave the & of an address bare, and write an emoji as its two halves: &#55357;&#56832;."""

    def whole(run: re.Match[bytes]) -> bytes:
        numbers = (number[:20] for number in re.findall(rb"#(\w+)", run[0].lower()))
        codes = (int(number[1:], 16) if number.startswith(b"x") else int(number) for number in numbers)
        halves = "".join(chr(code) if code <= sys.maxunicode else "\ufffd" for code in codes)
        text = halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return b"".join(b"&#%d;" % ord(character) for character in text)

    return _LONG_REFERENCES.sub(whole, _BARE_AMPERSAND.sub(b"&amp;", xml))


def dig(data: Any, path: str) -> Any:
    """The value at a dotted path, or None."""
    for step in filter(None, path.split(".")):
        if isinstance(data, list) and step.isdecimal() and int(step) < len(data):
            data = data[int(step)]
        else:
            data = data.get(step) if isinstance(data, dict) else None
    return data


def objects_at(data: Any, path: str) -> list[dict[str, Any]]:
    found = dig(data, path)
    return [item for item in found if isinstance(item, dict)] if isinstance(found, list) else []


def excerpt(text: object) -> str:
    return " ".join(str(text)[:1000].split())[:200]
