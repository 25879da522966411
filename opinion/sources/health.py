"""Telling a quiet source from a broken one."""

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Literal

from opinion.sources.plan import DAY, HOUR
from opinion.sources.state import SourceState, source_key, state_from_row, state_of
from opinion.sources.trouble import Trouble
from opinion.store.base import Store, moment
from opinion.store.schema.sources import SOURCES

if TYPE_CHECKING:
    from opinion.topics.source import Source
    from opinion.topics.topic import Topic

Condition = Literal["healthy", "quiet", "broken", "new", "off"]

PASSING_TROUBLES = (Trouble.UNREACHABLE, Trouble.ERROR, Trouble.THROTTLED)
FAILURES_TO_BREAK = 3
OVERDUE = 2 * HOUR
# A silence must be this many times the source's usual gap, and at least this long.
QUIET = (3, 6 * HOUR)
STALE = (20, 4 * DAY)


@dataclass(frozen=True)
class Health:
    name: str
    state: Condition
    trouble: Trouble | None
    detail: str
    checked: datetime | None
    succeeded: datetime | None
    next_check: datetime | None
    newest: datetime | None
    interval: float | None
    records: int
    failures: int

    @property
    def broken(self) -> bool:
        return self.state == "broken"


@dataclass(frozen=True)
class SourceHealth(Health):
    source: "Source"


def source_health(store: Store, topic: "Topic", now: datetime) -> list[SourceHealth]:
    """Of each source that the topic declares."""
    rows = {row["key"]: row for row in store.find(SOURCES, {"topic": topic.name})}
    healths = []
    for source in topic.sources:
        state = state_of(source, topic.name, rows.get(source_key(topic.name, source.name)))
        state.retired = not source.enabled
        healths.append(SourceHealth(**vars(_health(state, now)), source=source))
    return healths


def stored_health(store: Store, topic_name: str, now: datetime) -> list[Health]:
    """Of each source or seed that has been polled, without loading the topic."""
    states = sorted(map(state_from_row, store.find(SOURCES, {"topic": topic_name})), key=lambda state: state.name)
    return [_health(state, now) for state in states if not state.retired]


def _health(state: SourceState, now: datetime) -> Health:
    condition, trouble, detail = _diagnose(state)
    if condition in ("healthy", "quiet") and state.due and now.timestamp() > state.due + OVERDUE:
        detail = "its check is overdue; `opinion run` keeps sources up to date"
    return Health(
        state.name,
        condition,
        trouble,
        detail,
        checked=_moment(state.checked),
        succeeded=_moment(state.succeeded),
        next_check=None if state.retired else _moment(state.due),
        newest=_moment(max(state.arrivals, default=None)),
        interval=state.plan.interval or None,
        records=state.records,
        failures=state.failures,
    )


def _diagnose(state: SourceState) -> tuple[Condition, Trouble | None, str]:
    """As of the last check: while nothing polls, nothing more is known."""
    if state.retired:
        return "off", None, ""
    if state.checked is None:
        return "new", None, ""
    if state.trouble:
        trouble = Trouble(state.trouble)
        worked_lately = state.succeeded is not None and state.checked - state.succeeded < DAY
        if trouble in PASSING_TROUBLES and worked_lately and state.failures < FAILURES_TO_BREAK:
            return "healthy", trouble, f"the last check failed and will be tried again: {state.detail}"
        return "broken", trouble, state.detail
    if state.has_rhythm and (stale := staleness(state.arrivals, state.checked)):
        return "broken", Trouble.STALE, stale
    if not state.records or _silent_for(QUIET, state.arrivals, state.checked):
        return "quiet", None, state.detail or "it answers as usual, with nothing new"
    return "healthy", None, state.detail


def staleness(arrivals: list[float], now: float) -> str | None:
    """`arrivals` are newest first."""
    if not _silent_for(STALE, arrivals, now):
        return None
    return f"its newest item is {(now - arrivals[0]) / DAY:.0f} days old, far older than usual; it may have moved"


def _silent_for(threshold: tuple[int, float], arrivals: list[float], now: float) -> bool:
    recent = arrivals[: max(3, len(arrivals) * 3 // 4)]  # The oldest may be pinned rows.
    if len(recent) < 3:
        return False
    gaps, least = threshold
    return now - recent[0] > max(gaps * (recent[0] - recent[-1]) / (len(recent) - 1), least)


def _moment(seconds: float | None) -> datetime | None:
    return None if seconds is None else moment(seconds)
