"""When to poll a source next.

For a given number of requests, the mean delay of an item is least when a source is polled at a rate proportional to
the square root of the rate at which it publishes. That rate is estimated as the source's habit at this hour of the
day, times a gain that rises in a burst and returns to 1.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from opinion.topics.source import Source

HOUR = 3600.0
DAY = 24 * HOUR
HABIT_MEMORY = 21 * DAY
GAIN_MEMORY = HOUR
GAIN_DOUBT = 1.0  # Items; damps the gain while there is little to go on.
SHAPE_DOUBT = 0.5  # Items; pulls each hour towards the source's average.


@dataclass(frozen=True)
class Limits:
    """In seconds. `pace` is the interval of a source that publishes one item an hour."""

    floor: float = 60.0
    cap: float = HOUR
    pace: float = 600.0


def limits_of(source: "Source") -> Limits:
    usual = Limits(900.0, 4 * HOUR, HOUR) if source.searches or source.kind == "weibo_hot" else Limits()
    cap = 60 * source.max_minutes if source.max_minutes else math.inf
    if source.urgent:
        cap = min(cap, 120.0)
    floor = min(60 * source.min_minutes if source.min_minutes else usual.floor, cap)
    return Limits(floor, max(floor, usual.cap) if cap == math.inf else cap, usual.pace)


@dataclass
class Plan:
    interval: float = 0.0  # T
    gain: float = 1.0  # K
    # For each hour of the day, items found and seconds watched. The start is a guess of one item in six hours.
    found: list[float] = field(default_factory=lambda: [1 / 24] * 24)
    watched: list[float] = field(default_factory=lambda: [HOUR / 4] * 24)
    lately_found: float = 0.0
    lately_expected: float = 0.0

    def assume(self, items: int, seconds: float) -> None:
        """Start from what the dates on a list say of its rate."""
        self.found = [found + items / 24 for found in self.found]
        self.watched = [watched + seconds / 24 for watched in self.watched]

    def learn(self, items: int, since: float, now: float) -> None:
        """`items` new records appeared between two polls."""
        elapsed = now - since
        if elapsed <= 0:
            return
        span = min(elapsed, HABIT_MEMORY)
        rates, hours = self._rates(), list(_hours(now - span, now))
        expected = sum(rates[hour] * seconds for hour, seconds in hours)
        count = items * span / elapsed

        fade = math.exp(-span / GAIN_MEMORY)
        recent = GAIN_MEMORY * (1 - fade) / span  # The share of this span that counts as lately.
        self.lately_found = self.lately_found * fade + count * recent
        self.lately_expected = self.lately_expected * fade + expected * recent
        self.gain = (self.lately_found + GAIN_DOUBT) / (self.lately_expected + GAIN_DOUBT)

        fade = math.exp(-span / HABIT_MEMORY)
        self.found = [found * fade for found in self.found]
        self.watched = [watched * fade for watched in self.watched]
        for hour, seconds in hours:
            self.found[hour] += count * rates[hour] * seconds / expected
            self.watched[hour] += seconds

    def schedule(self, now: float, limits: Limits) -> float:
        """Set the interval and return the next time S. A wait that starts at night ends early in a busy morning."""
        rates, waited, left = self._rates(), 0.0, 1.0
        for hour, seconds in _hours(now, now + limits.cap):
            gain = 1 + (self.gain - 1) * math.exp(-waited / GAIN_MEMORY)
            polls_a_second = math.sqrt(rates[hour] * gain * HOUR) / limits.pace
            if polls_a_second * seconds >= left:
                waited += left / polls_a_second
                break
            waited, left = waited + seconds, left - polls_a_second * seconds
        self.interval = min(max(waited, limits.floor), limits.cap)
        return now + self.interval

    def _rates(self) -> list[float]:
        """Items a second, for each hour of the day."""
        found, watched = _smooth(self.found), _smooth(self.watched)
        doubt = SHAPE_DOUBT * sum(watched) / max(sum(found), 0.01)
        return [(items + SHAPE_DOUBT) / (seconds + doubt) for items, seconds in zip(found, watched, strict=True)]


def _smooth(hours: list[float]) -> list[float]:
    return [hours[hour - 1] / 2 + hours[hour - 24] + hours[hour - 23] / 2 for hour in range(24)]


def _hours(start: float, end: float) -> Iterator[tuple[int, float]]:
    """Each hour of the day that a span touches, with the seconds spent in it."""
    while start < end:
        hour = int(start // HOUR)
        stop = min(end, (hour + 1) * HOUR)
        yield hour % 24, stop - start
        start = stop
