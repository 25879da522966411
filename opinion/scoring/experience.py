"""What a worker has seen so far, in bounded memory."""

from collections.abc import Hashable
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Recent(Generic[Value]):
    """A mapping that forgets what has not been used for long."""

    def __init__(self, size: int) -> None:
        self._half = size // 2
        self._young: dict[Hashable, Value] = {}
        self._old: dict[Hashable, Value] = {}

    def get(self, key: Hashable) -> Value | None:
        value = self._young.get(key)
        if value is None and (value := self._old.get(key)) is not None:
            self.put(key, value)
        return value

    def put(self, key: Hashable, value: Value) -> None:
        if len(self._young) >= self._half:
            self._old, self._young = self._young, {}
        self._young[key] = value


class Shares:
    """For each channel name, folder or URL pattern: how much of what it led to was wanted."""

    def __init__(self) -> None:
        self._totals: Recent[tuple[float, float]] = Recent(20_000)

    def add(self, key: Hashable, wanted: float, seen: float = 1) -> None:
        before = self._totals.get(key) or (0.0, 0.0)
        self._totals.put(key, (before[0] + wanted, before[1] + seen))

    def estimate(self, key: Hashable, prior: float, weight: float) -> float:
        """The share so far, drawn towards `prior` as if that had been seen `weight` times."""
        wanted, seen = self._totals.get(key) or (0.0, 0.0)
        return (wanted + prior * weight) / (seen + weight)

    def seen(self, key: Hashable) -> float:
        return (self._totals.get(key) or (0.0, 0.0))[1]
