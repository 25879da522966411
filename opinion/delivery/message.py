"""A message before it takes the form of any channel."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from opinion.model import OpinionError

# Control characters, direction overrides, and what XML or UTF-8 cannot carry.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_WHOLE_SENTENCES = re.compile(r".{30,}(?:[。！？]”?|[a-z]{3}[.!?](?= [A-Z]))")


class SendFailed(OpinionError):
    """A message did not arrive. Its text holds no secret."""

    def __init__(self, cause: str, *, wait: float | None = None, outage: bool = False, throttled: bool = False) -> None:
        super().__init__(cause)
        self.wait = wait  # Seconds until another try is worth making, if the failure tells.
        self.outage = outage  # Other messages through the same server would fail too.
        self.throttled = throttled  # The robot wants no message at all during the wait.


UNTIL_MENDED = 1800.0  # The wait after a refusal that needs a person.


@dataclass(frozen=True)
class Entry:
    title: str
    url: str = ""  # The original, which opens outside the intranet.
    summary: str = ""
    facts: str = ""
    page: str = ""  # More about it on the website.
    group: str = ""  # The heading that it stands under.
    minor: bool = False  # A further story of the event above it.
    covers: tuple[str, ...] = ()  # The documents and alerts that its arrival settles.


@dataclass(frozen=True)
class Message:
    kind: str  # digest, alert, confirmation or test
    language: str
    subject: str
    intro: str = ""
    entries: tuple[Entry, ...] = ()

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> "Message":
        entries = tuple(Entry(**{**entry, "covers": tuple(entry["covers"])}) for entry in row["entries"])
        return cls(**{**row, "entries": entries})

    def groups(self) -> list[tuple[str, list[Entry]]]:
        return [(heading, list(entries)) for heading, entries in groupby(self.entries, lambda entry: entry.group)]


def one_line(text: str, most: int | None = None) -> str:
    """Crawled text as one printable line of at most so many characters."""
    line = " ".join(_UNPRINTABLE.sub(" ", text).split())
    return line if most is None or len(line) <= most else line[: most - 1].rstrip() + "…"


def opening(text: str) -> str:
    """The first few sentences, whole where they fit. Chinese says as much in fewer characters."""
    line = one_line(text[:2000], 280)
    if len(line.encode()) > 400:
        line = one_line(line, 130)
    whole = _WHOLE_SENTENCES.match(line) if line.endswith("…") else None
    return whole[0] if whole else line


def plain_text(message: Message, *, pages: bool = True) -> str:
    lines = [message.subject, *filter(None, [message.intro])]
    for heading, entries in message.groups():
        if heading:
            lines += ["", f"【{heading}】" if message.language == "zh" else f"== {heading} =="]
        for entry in entries:
            links = [entry.url, entry.page] if pages else [entry.url or entry.page]
            if entry.minor:
                lines += [" | ".join(filter(None, [f"· {entry.title}", entry.facts])), *filter(None, links)]
            else:
                lines += ["", f"■ {entry.title}", *filter(None, [entry.facts, entry.summary, *links])]
    return "\n".join(lines)


def split(message: Message, size: Callable[[Message], int], limit: int) -> list[Message]:
    """Cut between entries into numbered parts, none of them over the limit."""
    first = replace(message, subject=f"{message.subject} (9999/9999)", entries=())
    frame = size(first)
    batches: list[list[Entry]] = [[]]
    room = limit - frame
    for entry in message.entries:
        fitted = _shorten(entry, lambda short: size(replace(first, entries=(short,))) <= limit)
        # An entry is measured with its heading only where that is printed.
        follows = bool(batches[-1]) and batches[-1][-1].group == fitted.group
        alone = size(replace(first, entries=(fitted,))) - frame
        cost = size(replace(first, entries=(replace(fitted, group=""),))) - frame if follows else alone
        if cost > room and batches[-1]:
            batches.append([])
            room, cost = limit - frame, alone
        batches[-1].append(fitted)
        room -= cost
    if len(batches) == 1:
        return [replace(message, entries=tuple(batches[0]))]
    return [
        replace(
            message,
            subject=f"{message.subject} ({number}/{len(batches)})",
            intro=message.intro if number == 1 else "",
            entries=tuple(batch),
        )
        for number, batch in enumerate(batches, 1)
    ]


def _shorten(entry: Entry, fits: Callable[[Entry], bool]) -> Entry:
    """Give up detail until the entry fits a part of its own. A link is kept whole or left out, never cut."""
    steps: list[dict[str, Any]] = [
        {"summary": "", "facts": ""},
        {"title": one_line(entry.title, 60), "group": one_line(entry.group, 30)},
        {"url": ""},
        {"page": ""},
    ]
    for step in steps:
        if fits(entry):
            break
        entry = replace(entry, **step)
    return entry
