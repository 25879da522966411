"""A report as its analyst leaves it: a period, and the events picked for it, in order, with notes."""

import secrets
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import date, datetime, time, timedelta

from opinion.analysis.events import get_event, get_events, largest_events, top_events
from opinion.delivery.entries import headline
from opinion.model import CHINA, OpinionError
from opinion.store.base import Row, Store, moment
from opinion.store.schema.delivery import DRAFTS
from opinion.store.schema.documents import DOCUMENTS

KINDS = ("daily", "weekly", "period", "event")
LANGUAGES = ("zh", "en")
MOST_PICKS = 200
MOST_CHARACTERS = 20_000
_EARLIEST = date(1990, 1, 1)


@dataclass
class Pick:
    kind: str  # "event", or "document" for an article that the analyst added.
    key: str
    note: str = ""


@dataclass
class Draft:
    key: str
    topic: str
    kind: str
    day: str  # The period's last day, in UTC+8.
    event: str | None = None
    language: str = "zh"
    title: str = ""  # Empty for the usual one.
    introduction: str = ""
    picks: list[Pick] = field(default_factory=list)
    first_day: str | None = None  # Only for the kind "period".

    @property
    def days(self) -> int:
        if self.first_day:
            return (date.fromisoformat(self.day) - date.fromisoformat(self.first_day)).days + 1
        return 7 if self.kind == "weekly" else 1

    def period(self) -> tuple[datetime, datetime]:
        """Its first and last moment."""
        end = datetime.combine(date.fromisoformat(self.day), time(), CHINA) + timedelta(days=1)
        return end - timedelta(days=self.days), end - timedelta(microseconds=1)


def new_draft(
    store: Store,
    topic_name: str,
    kind: str,
    now: datetime,
    *,
    day: date | None = None,
    first_day: date | None = None,
    event: str | None = None,
    language: str = "zh",
) -> Draft:
    """Starts from the period's top ten events, and is not stored until it is saved."""
    day = day or now.astimezone(CHINA).date()
    for end in filter(None, (first_day, day)):
        if not _EARLIEST <= end <= now.date() + timedelta(days=1):
            raise OpinionError(f"No report can be written for {end}. Give a day between {_EARLIEST.year} and today.")
    draft = Draft(secrets.token_hex(4), topic_name, kind, day.isoformat(), language=language)
    if kind == "period":
        if not first_day or first_day > day:
            raise OpinionError(f"The report's period needs a first day, no later than its last day, {day}.")
        draft.first_day = first_day.isoformat()
    check_draft(draft)
    if kind != "event":
        draft.picks = first_picks(store, draft)
    elif (found := get_event(store, event or "", now)) and found.topic == topic_name:
        draft.event, draft.picks = found.id, [Pick("event", found.id)]
    else:
        raise OpinionError(
            f"The topic {topic_name} has no event {event or ''!r}. See: opinion events --topic {topic_name}"
        )
    return draft


def first_picks(store: Store, draft: Draft) -> list[Pick]:
    return candidates(store, replace(draft, picks=[]), limit=10)


def candidates(store: Store, draft: Draft, limit: int = 50) -> list[Pick]:
    """Over more than a week, recent events would crowd out the larger ones of the period's start."""
    since, until = draft.period()
    picked = get_events(store, [pick.key for pick in draft.picks if pick.kind == "event"], until)
    taken = {event.id for event in picked.values()}
    best_events = largest_events if draft.days > 7 else top_events
    events = best_events(store, draft.topic, since, until, limit=limit + len(taken))
    return [Pick("event", event.id) for event in events if event.id not in taken][:limit]


def headlines(store: Store, picks: Sequence[Pick]) -> dict[str, str]:
    """By key; a pick that is no longer stored has its key for a headline."""
    any_time = moment(0)  # It only affects ranks.
    events = get_events(store, [pick.key for pick in picks if pick.kind == "event"], any_time)
    rows = store.get_many(DOCUMENTS, [pick.key for pick in picks if pick.kind == "document"], ["title", "body"])
    return (
        {pick.key: pick.key for pick in picks}
        | {key: headline(event.title, event.summary) for key, event in events.items()}
        | {key: headline(row.get("title"), row["body"]) for key, row in rows.items()}
    )


def save_draft(store: Store, draft: Draft, now: datetime) -> None:
    check_draft(draft)
    store.put(DRAFTS, [{**asdict(draft), "saved": now.timestamp()}])


def get_draft(store: Store, key: str) -> Draft:
    if row := store.get(DRAFTS, key):
        return _from_row(row)
    raise OpinionError(f"There is no saved report {key!r}. The website's Reports page lists them.")


def list_drafts(store: Store, topic_name: str) -> list[Draft]:
    return [_from_row(row) for row in store.find(DRAFTS, {"topic": topic_name}, order=["-saved"], limit=500)]


def delete_draft(store: Store, key: str) -> None:
    store.delete(DRAFTS, {"key": key})


def _from_row(row: Row) -> Draft:
    fields = {name: value for name, value in row.items() if name not in ("saved", "picks")}
    return Draft(**fields, picks=[Pick(**pick) for pick in row["picks"]])


def check_draft(draft: Draft) -> None:
    for what, value, allowed in (("kind of report", draft.kind, KINDS), ("language", draft.language, LANGUAGES)):
        if value not in allowed:
            raise OpinionError(f"{value!r} is not a {what}. Use {' or '.join(allowed)}.")
    if len(draft.picks) > MOST_PICKS:
        raise OpinionError(f"A report holds at most {MOST_PICKS} events and articles. Remove some.")
    if any(len(text) > MOST_CHARACTERS for text in (draft.title, draft.introduction, *(p.note for p in draft.picks))):
        raise OpinionError(f"A title, introduction or note holds at most {MOST_CHARACTERS:,} characters. Shorten it.")
