"""Robots' rate limits and the right to send, both kept in the store so that they hold across processes."""

import uuid
from datetime import datetime

from opinion.delivery.robots import ROBOTS
from opinion.delivery.subscription import Subscription
from opinion.store.base import Range, Store
from opinion.store.schema.delivery import PACES

_LEASE_SECONDS = 120


def take_turn(store: Store, subscription: Subscription, now: datetime) -> float:
    """Count a send and return 0, or return the seconds until the robot can take one."""
    rates = ROBOTS[subscription.channel].rates if subscription.channel in ROBOTS else ()
    if not rates:
        return 0
    moment = now.timestamp()
    row = store.get(PACES, subscription.recipient) or {"key": subscription.recipient, "sends": [], "until": 0}
    sends: list[float] = row["sends"]
    free: float = max([row["until"], *(sends[-most] + seconds for most, seconds in rates if len(sends) >= most)])
    if free > moment:
        return free - moment
    store.put(PACES, [{**row, "sends": [*sends, moment][-max(rates)[0] :]}])
    return 0


def bar(store: Store, subscription: Subscription, until: float) -> None:
    """The robot has asked for a pause, which holds for every message to it."""
    store.update(PACES, {subscription.recipient: {"until": until}})


class SendersLease:
    """Only its holder writes digests and sends. It runs out by itself if the holder dies."""

    _KEY = "sender"

    def __init__(self, store: Store) -> None:
        self._store = store
        self._holder = uuid.uuid4().hex

    def hold(self, now: datetime) -> bool:
        """Take the lease or renew it."""
        mine = {"holder": self._holder, "until": now.timestamp() + _LEASE_SECONDS}
        return bool(
            self._store.update(PACES, {self._KEY: mine}, {"holder": self._holder})
            or self._store.add(PACES, [{"key": self._KEY, **mine}])
            or self._store.update(PACES, {self._KEY: mine}, {"until": Range(high=now.timestamp())})
        )

    def release(self) -> None:
        self._store.delete(PACES, {"key": self._KEY, "holder": self._holder})
