"""Telling a quiet source from a broken one."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from opinion.sources.plan import DAY, HOUR
from opinion.sources.protocol import Trouble
from opinion.sources.state import SourceState, moment, source_key, state_from_row
from opinion.store.base import Store
from opinion.store.schema.sources import SOURCES
from opinion.topics.source import Source
from opinion.topics.topic import Topic

Condition = Literal["healthy", "quiet", "broken", "new", "off"]

PASSING_TROUBLES = (Trouble.UNREACHABLE, Trouble.ERROR, Trouble.THROTTLED)
FAILURES_TO_BREAK = 3
# A silence must be this many times the source's usual gap, and at least this long.
QUIET = (3, 6 * HOUR)
STALE = (20, 4 * DAY)


@dataclass(frozen=True)
class SourceHealth:
    source: Source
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
    def name(self) -> str:
        return self.source.name

    @property
    def broken(self) -> bool:
        return self.state == "broken"


def source_health(store: Store, topic: Topic, now: datetime) -> list[SourceHealth]:
    rows = {row["key"]: row for row in store.find(SOURCES, {"topic": topic.name})}
    return [
        _health(source, state_from_row(rows.get(source_key(topic.name, source.name)), topic.name, source), now)
        for source in topic.sources
    ]


def _health(source: Source, state: SourceState, now: datetime) -> SourceHealth:
    return SourceHealth(
        source,
        *_diagnose(source, state, now.timestamp()),
        checked=moment(state.checked),
        succeeded=moment(state.succeeded),
        next_check=moment(state.due) if source.enabled else None,
        newest=moment(max(state.arrivals, default=None)),
        interval=state.plan.interval or None,
        records=state.records,
        failures=state.failures,
    )


def _diagnose(source: Source, state: SourceState, now: float) -> tuple[Condition, Trouble | None, str]:
    if not source.enabled:
        return "off", None, ""
    if state.checked is None:
        return "new", None, ""
    if state.trouble:
        trouble = Trouble(state.trouble)
        worked_lately = state.succeeded is not None and now - state.succeeded < DAY
        if trouble in PASSING_TROUBLES and worked_lately and state.failures < FAILURES_TO_BREAK:
            return "healthy", trouble, f"the last check failed and will be tried again: {state.detail}"
        return "broken", trouble, state.detail
    # Silence is counted up to the last check: while nothing polls, nothing is known of the source.
    if stale := staleness(source, state.arrivals, state.checked):
        return "broken", Trouble.STALE, stale
    if not state.records or _silent_for(QUIET, state.arrivals, state.checked):
        return "quiet", None, state.detail or "it answers as usual, with nothing new"
    return "healthy", None, state.detail


def staleness(source: Source, arrivals: list[float], now: float) -> str | None:
    """`arrivals` are newest first. A search has no rhythm of its own to fall out of."""
    if source.searches or source.kind == "weibo_hot" or not _silent_for(STALE, arrivals, now):
        return None
    return f"its newest item is {(now - arrivals[0]) / DAY:.0f} days old, far older than usual; it may have moved"


def _silent_for(threshold: tuple[int, float], arrivals: list[float], now: float) -> bool:
    recent = arrivals[: max(3, len(arrivals) * 3 // 4)]  # The oldest may be pinned rows.
    if len(recent) < 3:
        return False
    gaps, least = threshold
    return now - recent[0] > max(gaps * (recent[0] - recent[-1]) / (len(recent) - 1), least)
