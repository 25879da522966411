"""The ranks of stories and events, each a sum of named parts."""

from dataclasses import dataclass
from datetime import datetime
from math import log1p

from opinion.analysis.times import DAY, time_of
from opinion.store.base import Row

_STORY_TIME = 0.3
_STORY_LIFE = 14 * DAY  # Over which a story's timeliness falls to nothing.
_EVENT_TIME = 0.25
_EVENT_HALF_LIFE = 3 * DAY


@dataclass(frozen=True)
class Rank:
    total: float
    parts: dict[str, float]


def story_rank(lead: Row, now: datetime) -> Rank:
    freshness = _clipped(1 - (now.timestamp() - time_of(lead)) / _STORY_LIFE)
    return _summed(_story_parts(lead) | {"timeliness": _STORY_TIME * freshness})


def story_order(lead: Row) -> float:
    """Sorts the last fortnight's stories as `story_rank` does at any moment, since all age at one rate."""
    return sum(_story_parts(lead).values()) + _STORY_TIME * time_of(lead) / _STORY_LIFE


def _story_parts(lead: Row) -> dict[str, float]:
    reach = lead.get("spread") or lead  # The best site weight and the most reposts among its copies.
    reprints = _share(lead["copies"] - 1, full=50)
    spread = 0.2 * reprints + 0.1 * reach["site_weight"] + 0.1 * _share(reach["reposts"], full=10_000)
    return {"relevance": 0.3 * lead["relevance"], "spread": spread}


def event_rank(event: Row, now: datetime) -> Rank:
    silence = max(now.timestamp() - event["last_time"], 0)
    return _summed({"time": _EVENT_TIME * 0.5 ** (silence / _EVENT_HALF_LIFE)} | event_parts(event))


def event_parts(event: Row) -> dict[str, float]:
    """The parts that do not age."""
    return {
        "spread": 0.25 * _share(event["documents"] - 1, full=1_000) + 0.15 * _share(len(event["sites"]), full=100),
        "reposts": 0.2 * _share(event["reposts"], full=100_000),
        "comments": 0.15 * _share(event["comments"], full=100_000),
    }


def _share(count: int, full: int) -> float:
    return _clipped(log1p(max(count, 0)) / log1p(full))


def _clipped(value: float) -> float:
    return min(max(value, 0.0), 1.0)


def _summed(parts: dict[str, float]) -> Rank:
    return Rank(sum(parts.values()), parts)
