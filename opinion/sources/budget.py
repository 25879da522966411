"""A daily allowance of paid posts, shared by all topics and workers."""

from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta

from opinion.store.base import Store
from opinion.store.schema.sources import BUDGETS


@dataclass(frozen=True)
class Budget:
    """Posts are reserved before a request is sent, so neither a crash nor a second worker can pass the limit."""

    store: Store
    service: str
    limit: int
    now: datetime

    @property
    def renewed(self) -> datetime:
        return datetime.combine(self.now.astimezone(UTC).date() + timedelta(days=1), time(), UTC)

    def reserve(self, least: int, most: int) -> int:
        """As many as are left, up to `most`; 0 if that is under `least`."""
        while True:
            spent = self._spent()
            granted = min(most, self.limit - spent)
            if granted < least:
                return 0
            if self._swap(spent, spent + granted):
                return granted

    def give_back(self, unused: int) -> None:
        while unused:
            spent = self._spent()
            if self._swap(spent, spent - unused):
                return

    @property
    def _key(self) -> str:
        return f"{self.service}/{self.now.astimezone(UTC).date()}"

    def _spent(self) -> int:
        self.store.add(BUDGETS, [{"key": self._key, "spent": 0, "time": self.now.timestamp()}])
        return int(self.store.get_many(BUDGETS, [self._key])[self._key]["spent"])

    def _swap(self, before: int, after: int) -> bool:
        return bool(self.store.update(BUDGETS, {self._key: {"spent": after}}, expect={"spent": before}))
