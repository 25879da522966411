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


class Tallies:
    """For each channel name, folder or URL pattern: how often it was wanted, and how often seen."""

    def __init__(self) -> None:
        self._totals: Recent[tuple[int, int]] = Recent(40_000)

    def get(self, key: Hashable) -> tuple[int, int]:
        return self._totals.get(key) or (0, 0)

    def add(self, key: Hashable, wanted: bool) -> None:
        before = self.get(key)
        self._totals.put(key, (before[0] + wanted, before[1] + 1))

    def share(self, key: Hashable, *, prior: float, weight: float) -> float:
        """The share so far, drawn towards `prior` as if that had been seen `weight` times."""
        wanted, seen = self.get(key)
        return (wanted + prior * weight) / (seen + weight)
